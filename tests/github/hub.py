"""One repository on a stand-in for GitHub, with a real bare repository behind its commits and pull requests."""

import re
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from wire import Json, Request, Response, Server, refusal

TOKEN = "dummy-token-for-tests"
ROOT = "/repos/acme/shop"
NOT_FOUND = refusal(404, "Not Found")
COLUMNS = ["Todo", "In progress", "In review", "Done"]


@dataclass
class Issue:
    number: int
    title: str
    body: str | None
    author: str
    labels: list[str] = field(default_factory=list)
    state: str = "open"
    state_reason: str | None = None
    updated_at: str = ""
    edited_at: str | None = None
    editor: str = ""
    comments: list[Json] = field(default_factory=list)
    events: list[Json] = field(default_factory=list)
    blockers: list["Issue"] = field(default_factory=list)
    repository: str = ROOT
    column: str | None = None

    @property
    def said(self) -> list[str]:
        return [comment["body"] for comment in self.comments]


@dataclass
class Pull:
    number: int
    fields: Json
    state: str = "open"
    merged_head: str | None = None


@dataclass
class Job:
    """One workflow with one job. Its conclusion is None while it runs."""
    conclusion: str | None
    log: str = ""
    name: str = "build"
    event: str = "push"


class Hub:
    def __init__(self, bare: Path, environment: dict[str, str]) -> None:
        self.bare, self.environment = bare, environment
        self.viewer = "runner"
        self.permissions = {"maintainer": "admin", "runner": "write", "outsider": "read"}
        self.issues: dict[int, Issue] = {}
        self.pulls: dict[int, Pull] = {}
        self.labels: dict[str, Json] = {}
        self.board: str | None = None
        self.merge_methods = ["merge", "squash", "rebase"]
        self.has_dependency_api = True
        self.stale_list: list[Json] | None = None
        self.clock_step = 1
        # What Actions shows for a commit that has been looked at so many times before. None if there is no workflow.
        self.ci: Callable[[str, int], list[Job]] | None = None
        self.statuses: dict[str, list[Json]] = {}
        self._clock = 1_800_000_000
        self._looks: Counter[str] = Counter()
        self._jobs: list[Job] = []
        self._shown: dict[str, range] = {}
        self.server = Server(self._answer)
        self.log_store = Server(lambda request: Response(200, self._jobs[int(request.path[1:]) - 1].log))

    def close(self) -> None:
        self.server.close()
        self.log_store.close()

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=self.bare, env=self.environment, text=True).strip()

    # What people do.

    def open(self, title: str = "A task", body: str | None = None, by: str = "maintainer",
             labels: tuple[str, ...] = ("ralph-story",)) -> Issue:
        with self.server.changed:
            issue = Issue(self._next_number(), title, body, by, updated_at=self._now())
            self.issues[issue.number] = issue
            for name in labels:
                self.label(issue, name, by)
            return issue

    def label(self, issue: Issue, name: str, by: str = "maintainer") -> None:
        if name not in issue.labels:
            issue.labels.append(name)
            self._event(issue, "labeled", by, {"label": {"name": name}})

    def unlabel(self, issue: Issue, name: str, by: str = "maintainer") -> None:
        issue.labels.remove(name)
        self._event(issue, "unlabeled", by, {"label": {"name": name}})

    def edit(self, issue: Issue, body: str, by: str = "maintainer") -> None:
        issue.body, issue.editor = body, by
        issue.updated_at = issue.edited_at = self._now()

    def rename(self, issue: Issue, title: str, by: str) -> None:
        issue.title = title
        self._event(issue, "renamed", by, {})

    def comment(self, issue: Issue, body: str, by: str = "maintainer") -> None:
        issue.updated_at = self._now()
        issue.comments.append({"user": {"login": by}, "body": body, "created_at": issue.updated_at})

    def set_state(self, issue: Issue, state: str, reason: str | None = None, by: str = "maintainer") -> None:
        issue.state, issue.state_reason = state, reason
        self._event(issue, "closed" if state == "closed" else "reopened", by, {})

    def merge(self, pull: Pull) -> None:
        base, head = pull.fields["base"], self._head(pull)
        tree = self.git("merge-tree", "--write-tree", base, head)
        commit = self.git("commit-tree", tree, "-p", base, "-p", head, "-m", "Merge")
        self.git("update-ref", f"refs/heads/{base}", commit)
        pull.state, pull.merged_head = "closed", head
        for number in re.findall(r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)", pull.fields["body"]):
            if base == "main":
                self.set_state(self.issues[int(number)], "closed", "completed")

    def listing(self) -> list[Json]:
        return [self._issue_json(issue) for issue in self.issues.values()] + [
            {"number": pull.number, "title": pull.fields["title"], "state": pull.state, "pull_request": {"url": ""},
             "labels": [{"name": "ralph-story"}], "user": {"login": self.viewer}} for pull in self.pulls.values()]

    def _next_number(self) -> int:
        return max([0, *self.issues, *self.pulls]) + 1

    def _now(self) -> str:
        self._clock += self.clock_step
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self._clock))

    def _event(self, issue: Issue, kind: str, by: str, more: Json) -> None:
        issue.updated_at = self._now()
        issue.events.append({"event": kind, "actor": {"login": by}, "created_at": issue.updated_at, **more})

    # The API.

    def _answer(self, request: Request) -> Response:
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return refusal(401, "Bad credentials")
        request.path = re.sub("^/api(/v3)?", "", request.path)
        if request.line == "POST /graphql":
            return Response(200, {"data": self._graphql(request.body["query"], request.body["variables"])})
        if request.line == "GET /user":
            is_app = self.viewer.endswith("[bot]")
            return refusal(403, "Resource not accessible") if is_app else Response(200, {"login": self.viewer})
        if not (request.path + "/").startswith(ROOT + "/"):
            return NOT_FOUND
        area, *parts = request.path.removeprefix(ROOT)[1:].split("/")
        areas = {"": self._about, "issues": self._issues, "labels": self._labels, "collaborators": self._permission,
                 "pulls": self._pulls, "actions": self._actions, "commits": self._commits}
        return areas[area](request, parts)

    def _about(self, request: Request, parts: list[str]) -> Response:
        return Response(200, {"html_url": "https://hub.example/acme/shop",
                              "allow_merge_commit": "merge" in self.merge_methods,
                              "allow_squash_merge": "squash" in self.merge_methods})

    def _permission(self, request: Request, parts: list[str]) -> Response:
        return Response(200, {"permission": self.permissions[parts[0]]}) if parts[0] in self.permissions else NOT_FOUND

    def _labels(self, request: Request, parts: list[str]) -> Response:
        if parts:
            return Response(200, self.labels[parts[0]]) if parts[0] in self.labels else NOT_FOUND
        if request.body["name"] in self.labels:
            return refusal(422, "Validation Failed")
        self.labels[request.body["name"]] = request.body
        return Response(201, request.body)

    def _issue_json(self, issue: Issue) -> Json:
        summary = {"blocked_by": sum(blocker.state == "open" for blocker in issue.blockers)}
        return {"number": issue.number, "node_id": f"I_{issue.number}", "title": issue.title, "body": issue.body,
                "user": {"login": issue.author}, "labels": [{"name": name} for name in issue.labels],
                "state": issue.state, "state_reason": issue.state_reason, "comments": len(issue.comments),
                "updated_at": issue.updated_at, "repository_url": self.server.url + issue.repository,
                "html_url": f"https://hub.example{issue.repository.removeprefix('/repos')}/issues/{issue.number}",
                **({"issue_dependencies_summary": summary} if self.has_dependency_api else {})}

    def _issues(self, request: Request, parts: list[str]) -> Response:
        if not parts:
            wanted = {name.lower() for name in request.query.get("labels", "").split(",") if name}
            return self.server.page(request, [
                each for each in self.stale_list or self.listing()
                if each["state"] == "open" and wanted <= {label["name"].lower() for label in each["labels"]}])
        if (issue := self.issues.get(int(parts[0]))) is None:
            return NOT_FOUND
        match request.method, parts[1:]:
            case "GET", []:
                pass
            case "PATCH", []:
                self._patch_issue(issue, request.body)
            case "GET", ["comments"]:
                return self.server.page(request, issue.comments)
            case "GET", ["events"]:
                return self.server.page(request, issue.events)
            case "GET", ["dependencies", "blocked_by"] if self.has_dependency_api:
                return self.server.page(request, [self._issue_json(blocker) for blocker in issue.blockers])
            case "POST", ["comments"]:
                if len(request.body["body"]) > 65536:
                    return refusal(422, "Body is too long")
                self.comment(issue, request.body["body"], self.viewer)
                return Response(201, issue.comments[-1])
            case "POST", ["labels"]:
                for name in request.body["labels"]:
                    self.label(issue, name, self.viewer)
            case "DELETE", ["labels", name] if name in issue.labels:
                self.unlabel(issue, name, self.viewer)
            case _:
                return NOT_FOUND
        return Response(200, self._issue_json(issue)["labels"] if parts[1:] else self._issue_json(issue))

    def _patch_issue(self, issue: Issue, changes: Json) -> None:
        self._now()
        step, self.clock_step = self.clock_step, 0
        if changes.get("body", issue.body) != issue.body:
            self.edit(issue, changes["body"], self.viewer)
        if changes.get("title", issue.title) != issue.title:
            self.rename(issue, changes["title"], self.viewer)
        for name in set(issue.labels) - set(changes.get("labels", issue.labels)):
            self.unlabel(issue, name, self.viewer)
        for name in changes.get("labels", []):
            self.label(issue, name, self.viewer)
        if changes.get("state", issue.state) != issue.state:
            self.set_state(issue, changes["state"], changes.get("state_reason"), self.viewer)
        self.clock_step = step

    def _graphql(self, query: str, variables: Json) -> Json:
        if "viewer" in query:
            return {"viewer": {"login": self.viewer}}
        if "lastEditedAt" in query:
            issue = self.issues[variables["number"]]
            editor = {"__typename": "Bot" if issue.editor.endswith("[bot]") else "User",
                      "login": issue.editor.removesuffix("[bot]")}
            return {"repository": {"issue": {"title": issue.title, "body": issue.body or "",
                                             "lastEditedAt": issue.edited_at,
                                             "editor": editor if issue.editor else None}}}
        if "projectsV2" in query:
            status = {"id": "F", "options": [{"id": str(index), "name": name} for index, name in enumerate(COLUMNS)]}
            titles = [f"{self.board} archive", self.board] if self.board else []
            projects = [{"id": title, "title": title, "closed": False, "field": status} for title in titles]
            return {"repositoryOwner": {"projectsV2": {"nodes": projects}}}
        assert variables["project"] == self.board
        if "addProjectV2ItemById" in query:
            return {"addProjectV2ItemById": {"item": {"id": variables["issue"].replace("I_", "item ")}}}
        self.issues[int(variables["item"].removeprefix("item "))].column = COLUMNS[int(variables["option"])]
        return {"updateProjectV2ItemFieldValue": {"projectV2Item": {"id": variables["item"]}}}

    def _head(self, pull: Pull) -> str:
        ref = f"refs/heads/{pull.fields['head']}"
        return pull.merged_head or self.git("for-each-ref", "--format=%(objectname)", ref)

    def _pull_json(self, pull: Pull) -> Json:
        return {"number": pull.number, "state": pull.state,
                "html_url": f"https://hub.example/acme/shop/pull/{pull.number}",
                "head": {"ref": pull.fields["head"], "sha": self._head(pull)},
                "merged_at": "2027-01-15T08:00:00Z" if pull.merged_head else None}

    def _pulls(self, request: Request, parts: list[str]) -> Response:
        if not parts and request.method == "GET":
            return self.server.page(request, [self._pull_json(pull) for pull in reversed(self.pulls.values())
                                              if f"acme:{pull.fields['head']}" == request.query["head"]])
        if not parts:
            return self._create_pull(Pull(self._next_number(), request.body))
        if (pull := self.pulls.get(int(parts[0]))) is None:
            return NOT_FOUND
        if request.method == "PATCH":
            pull.fields |= request.body
        elif request.method == "PUT":
            if pull.state != "open" or pull.fields["draft"] or request.body["merge_method"] not in self.merge_methods:
                return refusal(405, "Pull Request is not mergeable")
            if request.body["sha"] != self._head(pull):
                return refusal(409, "Head branch was modified")
            self.merge(pull)
            return Response(200, {"merged": True})
        return Response(200, self._pull_json(pull))

    def _create_pull(self, pull: Pull) -> Response:
        if not self._head(pull):
            return Response(422, {"message": "Validation Failed", "errors": [{"field": "head", "code": "invalid"}]})
        if any(other.state == "open" and other.fields["head"] == pull.fields["head"] for other in self.pulls.values()):
            return Response(422, {"message": "Validation Failed", "errors": [{"message": "It already exists"}]})
        self.pulls[pull.number] = pull
        return Response(201, self._pull_json(pull))

    def _job_json(self, number: int) -> Json:
        """It serves as a workflow run, a job and a check run."""
        job = self._jobs[number - 1]
        return {"id": number, "name": job.name, "status": "completed" if job.conclusion else "in_progress",
                "conclusion": job.conclusion, "event": job.event, "path": f".github/workflows/{job.name}.yml",
                "workflow_id": sum(job.name.encode()), "check_suite_id": number, "check_suite": {"id": number},
                "app": {"slug": "github-actions"}}

    def _actions(self, request: Request, parts: list[str]) -> Response:
        match parts:
            case ["workflows"]:
                names = ["ralph", "build"] if self.ci else ["ralph"]
                return self.server.page(request, [{"state": "active", "path": f".github/workflows/{name}.yml"}
                                                  for name in names], "workflows")
            case ["runs"]:
                commit = request.query["head_sha"]
                jobs = self.ci(commit, self._looks[commit]) if self.ci else []
                self._looks[commit] += 1
                self._shown[commit] = range(len(self._jobs) + 1, len(self._jobs) + len(jobs) + 1)
                self._jobs += jobs
                runs = [self._job_json(each) for each in self._shown[commit]]
                return self.server.page(request, runs, "workflow_runs")
            case ["runs", number, "jobs"]:
                return self.server.page(request, [self._job_json(int(number))], "jobs")
            case ["jobs", number, "logs"]:
                return Response(302, None, {"Location": f"{self.log_store.url}/{number}"})
        return NOT_FOUND

    def _commits(self, request: Request, parts: list[str]) -> Response:
        match parts:
            case []:
                history = self.git("rev-list", request.query["sha"]).split()
                return self.server.page(request, [{"sha": commit} for commit in history])
            case [commit, "check-runs"]:
                checks = [self._job_json(each) for each in self._shown.get(commit, [])]
                return self.server.page(request, checks, "check_runs")
            case [commit, "status"]:
                return self.server.page(request, self.statuses.get(commit, []), "statuses")
        return NOT_FOUND
