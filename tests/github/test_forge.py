"""CI and pull requests."""

from hub import Job
from wire import refusal
from world import Ci, Plugin, PluginError, State, World

LOG = ("2027-01-15T08:00:00.1234567Z noise\n" * 30000 + "2027-01-15T08:00:01.1234567Z expected 2, got 3\n"
       "2027-01-15T08:00:02.1234567Z ##[error]Exit code 1\n2027-01-15T08:00:03.1234567Z Cleaning up\n")


class Checks(World):
    def setUp(self) -> None:
        super().setUp()
        self.first = self.create_remote()
        self.commit = self.commit_on("main", self.first)
        self.forge = self.plugin()

    def look(self, *jobs: Job) -> tuple[Ci, str]:
        self.hub.ci = lambda commit, looks: list(jobs) if commit == self.commit else [Job("success")]
        return self.forge.ci(self.commit)

    def test_states(self) -> None:
        self.assertEqual(self.forge.ci(self.commit), (Ci.NONE, ""))
        cases: list[tuple[list[Job], Ci]] = [
            ([], Ci.ABSENT),
            ([Job("success"), Job(None, name="lint")], Ci.RUNNING),
            ([Job("action_required")], Ci.RUNNING),
            ([Job("success"), Job("skipped", name="deploy")], Ci.PASSED),
            ([Job("success"), Job("cancelled", name="lint")], Ci.ABSENT),
            ([Job("timed_out"), Job(None, name="lint")], Ci.FAILED),
            ([Job("success"), Job("failure")], Ci.PASSED),
            ([Job("success"), Job(None, name="ralph"), Job("failure", event="schedule")], Ci.PASSED)]
        for jobs, state in cases:
            self.assertEqual(self.look(*jobs)[0], state, jobs)

    def test_a_failure_brings_the_end_of_its_log_without_the_token(self) -> None:
        state, log = self.look(Job("failure", LOG))
        self.assertEqual(state, Ci.FAILED)
        self.assertRegex(log, r"(?s)^Failed: build\n.*noise\nexpected 2, got 3\n##\[error\]Exit code 1\n$")
        self.assertLess(len(log), 7000)
        self.assertEqual([request.headers.get("authorization") for request in self.hub.log_store.requests], [None])

    def test_a_missing_log_is_still_a_failure(self) -> None:
        self.server.fail("/logs", refusal(410, "Gone"))
        state, log = self.look(Job("failure"))
        self.assertEqual(state, Ci.FAILED)
        self.assertIn("cannot be read", log)

    def test_a_token_that_cannot_read_checks(self) -> None:
        self.server.fail("check-runs", refusal(403, "Not accessible"), times=9)
        self.assertEqual(self.look(Job("failure", "Broken")), (Ci.FAILED, "Failed: build\nBroken\n"))
        self.server.fail("actions", refusal(403, "Not accessible"), times=9)
        self.assertRaisesRegex(PluginError, "cannot be read", self.look)

    def test_unreadable_statuses_do_not_pass_for_no_ci(self) -> None:
        self.server.fail("status", refusal(403, "Not accessible"), times=9)
        self.assertRaisesRegex(PluginError, "cannot be read", self.forge.ci, self.commit)
        self.assertEqual(self.look(Job("success"))[0], Ci.PASSED)

    def test_ci_from_outside_actions(self) -> None:
        self.hub.statuses[self.first] = [{"context": "outside", "state": "success"}]
        self.assertEqual(self.forge.ci(self.commit)[0], Ci.ABSENT)
        for state, report in [("pending", (Ci.RUNNING, "")), ("success", (Ci.PASSED, "")),
                              ("error", (Ci.FAILED, "Failed: outside\nSo it says"))]:
            self.hub.statuses[self.commit] = [{"context": "outside", "state": state, "description": "So it says"}]
            self.assertEqual(self.forge.ci(self.commit), report)


class PullRequests(World):
    def setUp(self) -> None:
        super().setUp()
        self.commit = self.commit_on("ralph/a+b", self.create_remote())
        self.issue = self.hub.open()
        self.forge = self.plugin()

    def propose(self, forge: Plugin | None = None, **fields: object) -> str:
        usual = {"task": "#1", "branch": "ralph/a+b", "base": "main", "title": "feat: #1 - A task", "body": "Body"}
        return str((forge or self.forge).call("propose", **(usual | fields)))

    def merge(self, commit: str = "") -> None:
        self.forge.call("merge", branch="ralph/a+b", commit=commit or self.commit)

    def test_one_for_a_branch_whatever_happens(self) -> None:
        self.server.fail("POST .*/pulls", refusal(502, "Bad Gateway"), takes_effect=True)
        urls = {self.propose(draft=True), self.propose(self.plugin(), body="Newer")}
        self.assertEqual((urls, list(self.hub.pulls)), ({"https://hub.example/acme/shop/pull/2"}, [2]))
        fields = self.hub.pulls[2].fields
        self.assertEqual((fields["body"], fields["draft"]), ("Closes #1\n\nNewer", True))
        self.assertRaisesRegex(PluginError, "422.*invalid", self.propose, branch="unpushed")

    def test_a_merge_closes_its_own_issue_and_no_other(self) -> None:
        other = self.hub.open()
        self.propose(body="Fixes #2, closes: #2 and RESOLVED acme/shop#2 for @team. It fixes a bug.")
        self.assertEqual(self.hub.pulls[3].fields["body"].replace("\u2060", "^"),
                         "Closes #1\n\nF^ixes #2, c^loses: #2 and R^ESOLVED acme/shop#2 for @^team. It fixes a bug.")
        self.hub.merge_methods = ["squash"]
        self.server.fail("PUT", refusal(405, "Base branch was modified"))
        self.server.fail("PUT", refusal(502, "Bad Gateway"), takes_effect=True)
        self.merge()
        self.merge()
        self.assertEqual((self.issue.state, other.state), ("closed", "open"))
        self.assertEqual(self.hub.git("rev-parse", "main^2"), self.commit)

    def test_a_head_that_has_moved_is_not_merged(self) -> None:
        self.assertRaisesRegex(PluginError, "no open pull request", self.merge)
        self.propose()
        self.commit_on("ralph/a+b", self.commit)
        self.assertRaisesRegex(PluginError, "409.*Head branch was modified", self.merge)

    def test_the_issues_of_another_repository(self) -> None:
        self.propose(self.plugin(repo="acme/plans"))
        self.assertRegex(self.hub.pulls[2].fields["body"], "^Closes acme/plans#1\n")

    def test_the_issue_is_done_while_its_pull_request_is_open(self) -> None:
        self.hub.board = "shop"
        self.hub.open(body="Blocked by #1")
        self.forge.record("#1", State.STARTED)
        for plugin in (self.forge, self.plugin()):
            plugin.record("#1", State.DONE, pull_request=self.propose())
        self.assertEqual((self.issue.state, self.issue.column, self.issue.labels, len(self.issue.said)),
                         ("open", "In review", ["ralph-story"], 2))
        self.assertEqual([self.forge.states(), self.plugin().states()], [{"#1": State.DONE}] * 2)
        self.hub.pulls[3].state = "closed"
        self.assertEqual(self.forge.states(), {"#1": State.OPEN, "#2": State.OPEN})

    def test_a_merge_into_another_branch_counts_until_the_issue_is_reopened(self) -> None:
        self.hub.git("branch", "next", "main")
        self.forge.record("#1", State.DONE, pull_request=self.propose(base="next"))
        self.merge()
        self.assertEqual((self.issue.state, self.plugin().states()), ("open", {"#1": State.DONE}))
        self.hub.set_state(self.issue, "closed")
        self.hub.set_state(self.issue, "open")
        self.assertEqual(self.plugin().states(), {"#1": State.OPEN})
