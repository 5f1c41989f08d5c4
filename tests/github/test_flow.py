"""The real program, from issue to green CI."""

import json
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path

from hub import TOKEN, Job
from wire import HANG_UP, refusal
from world import BUILD, World

AGENT = """id=$(echo "$RALPH_TASK_ID" | tr -cd 'a-z0-9') attempt=$RALPH_ATTEMPT
cat >"$HOME/prompt.$id.$attempt"; env >"$HOME/environment"; echo "$RALPH_ROLE $id" >>"$HOME/calls"
if [ "$RALPH_ROLE" = refine ]; then
  printf '### Priority\\n\\n1 - Critical\\n\\n### Acceptance Criteria\\n\\n- It is refined\\n\\nRALPH: DONE\\n'; exit
fi
echo "$id" >"$id.txt"
"""
STORIES = ("--source", "github")


class Flow(World):
    def setUp(self) -> None:
        super().setUp()
        self.start_commit = self.create_remote()
        self.project = self.clone("project")
        settings = self.home / ".config" / "ralph" / "config.yaml"
        settings.parent.mkdir(parents=True)
        github = {"api_url": self.server.url, "pause_seconds": 0, "refresh_seconds": 0.2}
        settings.write_text(json.dumps({"plugins": {"github": github}}))
        self.agent()

    def git(self, *arguments: str) -> str:
        return self.hub.git("-C", str(self.project), *arguments)

    def clone(self, name: str) -> Path:
        self.hub.git("clone", "--quiet", str(self.bare), str(self.root / name))
        return self.root / name

    def agent(self, more: str = "") -> None:
        self.script(self.bin / "agent", f"{AGENT}{more}\necho 'RALPH: DONE'")

    def spawn(self, *arguments: str, folder: Path | None = None) -> subprocess.Popen[str]:
        process = self.enterContext(subprocess.Popen(
            [BUILD / "bin" / "ralph", *arguments], cwd=folder or self.project, env=self.environment,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"))
        self.addCleanup(process.kill)
        return process

    def start(self, *arguments: str, folder: Path | None = None) -> subprocess.Popen[str]:
        return self.spawn("--command", "agent", "--no-sandbox", "--retry-delay", "0", "--ci-interval", "0.05",
                          *arguments, folder=folder)

    def finish(self, process: subprocess.Popen[str], *statuses: int) -> str:
        output = process.communicate(timeout=60)[0]
        self.assertIn(process.returncode, statuses, output)
        self.assertNotIn(TOKEN, output)
        return output

    def ralph(self, *arguments: str, status: int = 0) -> str:
        return self.finish(self.start(*arguments), status)

    def wait_until(self, condition: Callable[[], object]) -> None:
        with self.server.changed:
            self.assertTrue(self.server.changed.wait_for(condition, 120))

    def calls(self) -> list[str]:
        return (self.home / "calls").read_text().splitlines()

    def files(self, revision: str = "main") -> list[str]:
        return [name for name in self.hub.git("ls-tree", "--name-only", revision).split() if name != "progress.txt"]

    def fail_ci_on(self, file: str) -> None:
        self.hub.ci = lambda commit, looks: [Job("failure" if file in self.files(commit) else "success", "No luck")]

    def test_all_issues_land_locally(self) -> None:
        issue = self.hub.open("Greet", "Say hello", labels=())
        untrusted = self.hub.open(by="outsider", labels=())
        output = self.ralph("--github", "acme/shop")
        self.assertEqual((issue.state, untrusted.state, self.files()), ("closed", "open", []))
        self.assertEqual(self.git("log", "-1", "--format=%s"), "feat: #1 - Greet")
        self.assertIn(self.git("rev-parse", "HEAD"), issue.said[-1])
        self.assertIn("Passed over #2", output)
        self.assertIn("Say hello", (self.home / "prompt.1.1").read_text())
        self.assertNotIn(TOKEN, (self.home / "environment").read_text())
        self.ralph("--github", "acme/shop", status=2)

    def test_refines_first_and_waits_for_late_ci(self) -> None:
        self.hub.board = "shop"
        self.hub.ci = lambda commit, looks: [] if looks < 2 else [Job(None if looks < 4 else "success")]
        issues = [self.hub.open(body="### Priority\n3"), self.hub.open(body="Rough", labels=("ralph-analyze",))]
        self.server.fail("POST .*/comments", refusal(502, "Bad Gateway"), takes_effect=True)
        self.ralph(*STORIES)
        self.assertEqual(self.calls(), ["refine 2", "implement 2", "implement 1"])
        self.assertEqual([(issue.state, issue.column, issue.labels) for issue in issues],
                         [("closed", "Done", ["ralph-story"])] * 2)
        self.assertEqual((self.files(), self.hub.git("for-each-ref", "refs/ralph/claims")), (["1.txt", "2.txt"], ""))
        self.assertEqual(len(issues[0].said), 2)

    def test_red_ci_is_repaired(self) -> None:
        self.fail_ci_on("bug")
        self.agent('if [ "$attempt" = 1 ]; then touch bug; else rm bug; fi')
        issue = self.hub.open()
        self.ralph(*STORIES)
        self.assertIn("No luck", (self.home / "prompt.1.2").read_text())
        self.assertEqual((issue.state, self.files()), ("closed", ["1.txt"]))

    def test_ci_that_stays_red_is_reverted_and_the_issue_waits_for_a_person(self) -> None:
        self.fail_ci_on("1.txt")
        self.agent('echo "$attempt" >>"$id.txt"')
        red, green = self.hub.open(), self.hub.open()
        self.ralph(*STORIES, "--max-retries", "1", status=1)
        self.assertEqual((red.state, red.labels, green.state), ("open", ["ralph-story"], "closed"))
        self.assertEqual(self.files(), ["2.txt"])
        self.ralph(*STORIES, status=2)
        self.hub.ci = None
        self.hub.comment(red, "CI is mended")
        self.ralph(*STORIES)
        self.assertEqual((red.state, self.files()), ("closed", ["1.txt", "2.txt"]))

    def test_ci_that_was_red_before_is_not_blamed(self) -> None:
        self.hub.ci = lambda commit, looks: [Job("failure")]
        issue = self.hub.open()
        self.ralph(*STORIES)
        self.assertEqual((issue.state, self.calls()), ("closed", ["implement 1"]))

    def test_ci_that_never_ends_leaves_the_issue_open(self) -> None:
        self.hub.ci = lambda commit, looks: [Job("success" if commit == self.start_commit else None)]
        issue = self.hub.open()
        self.ralph(*STORIES, "--ci-timeout", "0.3", status=1)
        self.assertEqual((issue.state, issue.labels, self.calls()), ("open", ["ralph-story"], ["implement 1"]))

    def test_ci_that_never_appears_is_said(self) -> None:
        self.hub.ci = lambda commit, looks: []
        issue = self.hub.open()
        self.finish(self.start(*STORIES, "--ci-grace", "0.2"), 0, 1)
        self.assertRegex(issue.said[-1], "CI.*appear")

    def test_a_crash_between_push_and_close_is_finished_by_the_next_run(self) -> None:
        self.hub.ci = lambda commit, looks: [Job("success" if commit == self.start_commit else None)]
        issue = self.hub.open()
        process = self.start(*STORIES)
        self.wait_until(lambda: any(each.query["head_sha"] != self.start_commit for each in self.server.seen("/runs$")))
        process.kill()
        process.wait()
        self.hub.ci = lambda commit, looks: [Job("success")]
        self.ralph(*STORIES, "--stale-seconds", "2")
        self.assertEqual((issue.state, issue.labels, self.calls()), ("closed", ["ralph-story"], ["implement 1"]))

    def test_an_interrupt_gives_the_issue_back(self) -> None:
        self.agent("sleep 600")
        issue = self.hub.open()
        process = self.start(*STORIES)
        self.wait_until(lambda: issue.said)
        process.send_signal(signal.SIGTERM)
        self.finish(process, 130)
        self.assertEqual((issue.state, issue.labels), ("open", ["ralph-story"]))

    def test_an_issue_that_is_dropped_meanwhile_does_not_land(self) -> None:
        self.agent('touch "$HOME/working"; until [ -e "$HOME/go" ]; do sleep 0.05; done')
        issue = self.hub.open()
        process = self.start(*STORIES, "--parallel", "--stale-seconds", "5")
        self.wait_until(lambda: (self.home / "working").exists())
        with self.server.changed:
            self.hub.set_state(issue, "closed", "not_planned")
            self.server.requests.clear()
        self.wait_until(lambda: self.server.seen("/issues/1$"))
        (self.home / "go").touch()
        self.finish(process, 0, 1)
        self.assertEqual((issue.state, issue.labels, self.files()), ("closed", ["ralph-story"], []))

    def test_a_protected_branch_needs_a_pull_request(self) -> None:
        self.script(self.bare / "hooks" / "update",
                    '[ "$1" != refs/heads/main ] || { echo "GH006: Protected branch update failed"; exit 1; }')
        issue = self.hub.open()
        self.assertIn("--create-pr", self.ralph(*STORIES, status=1))
        self.assertEqual((issue.state, issue.labels, self.files()), ("open", ["ralph-story"], []))
        self.ralph(*STORIES, "--create-pr", "--auto-merge")
        self.assertEqual((issue.state, self.files()), ("closed", ["1.txt"]))

    def test_one_pull_request_with_its_ci_repaired(self) -> None:
        self.fail_ci_on("bug")
        self.agent('if [ "$attempt" = 1 ]; then touch bug; else rm bug; fi')
        issue = self.hub.open(body="### Acceptance Criteria\n- It greets")
        self.ralph("--github", "acme/shop", "--draft-pr")
        self.ralph("--github", "acme/shop", "--draft-pr", status=2)
        (pull,) = self.hub.pulls.values()
        self.assertRegex(pull.fields["body"], "(?s)^Closes #1\n.*It greets")
        self.assertEqual((issue.state, pull.fields["draft"]), ("open", True))
        self.assertEqual(self.files(pull.fields["head"]), ["1.txt"])

    def test_pull_requests_for_a_task_file(self) -> None:
        (self.project / "PRD.md").write_text("- [ ] Greet, which fixes #1\n")
        self.git("add", "PRD.md")
        self.git("commit", "--quiet", "--message", "Plan")
        self.git("push", "--quiet")
        self.ralph("--prd", "PRD.md", "--create-pr")
        (pull,) = self.hub.pulls.values()
        self.assertNotRegex(pull.fields["title"] + pull.fields["body"], "Closes|fixes #1")
        self.assertEqual(self.server.seen("/issues"), [])
        self.assertNotIn(TOKEN, (self.home / "environment").read_text())

    def test_racing_workers_do_each_issue_once(self) -> None:
        issues = [self.hub.open() for _ in range(6)]
        folders = [self.clone(f"worker{number}") for number in range(3)]
        for worker in [self.start(*STORIES, "--stale-seconds", "30", folder=folder) for folder in folders]:
            self.finish(worker, 0, 2)
        self.assertEqual(sorted(self.calls()), [f"implement {issue.number}" for issue in issues])
        self.assertEqual([(issue.state, len(issue.said)) for issue in issues], [("closed", 2)] * 6)
        self.assertEqual(len(self.files()), 6)

    def test_watch_outlives_a_fault(self) -> None:
        process = self.start(*STORIES, "--watch", "--interval", "0.1")
        self.wait_until(lambda: len(self.server.seen("/issues$")) > 8)
        self.server.fail("", HANG_UP, times=14)
        self.wait_until(lambda: [request.status for request in self.server.requests].count(0) == 14)
        issue = self.hub.open()
        self.wait_until(lambda: issue.state == "closed")
        process.send_signal(signal.SIGTERM)
        self.finish(process, 0, 130)

    def test_init(self) -> None:
        self.assertIn("Created the label `ralph-story`", self.finish(self.spawn("init", *STORIES), 0))
        self.assertIn("Kept the label `ralph-story`", self.finish(self.spawn("init", *STORIES), 0))
        self.hub.open("Greet")
        self.assertIn("Greet", self.finish(self.spawn("tasks", *STORIES), 0))
        self.assertTrue((self.project / ".github" / "ISSUE_TEMPLATE" / "ralph-story.yml").exists())
