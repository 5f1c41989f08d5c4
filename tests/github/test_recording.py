"""What the plugin writes to issues, the board and the project."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from hub import Issue
from wire import HANG_UP, Response, refusal
from world import PluginError, State, World

STORY = "### Priority\n2 - High\n### I want...\n@types/node, which fixes #1\n### Acceptance Criteria\n- It builds"


class Recording(World):
    def setUp(self) -> None:
        super().setUp()
        self.issue = self.hub.open(body="First")

    def test_from_start_to_close_with_every_change_twice(self) -> None:
        self.hub.board = "shop"
        plugin = self.plugin(refresh_seconds="3600")
        plugin.tasks()
        for each in (plugin, self.plugin()):
            each.record("#1", State.STARTED, note="Taken by worker 1")
        self.assertEqual((self.issue.labels, self.issue.column), (["ralph-story", "ralph-in-progress"], "In progress"))
        self.assertEqual(plugin.states(), {"#1": State.STARTED})
        for each in (plugin, self.plugin()):
            each.record("#1", State.DONE, commit="abc123", note="Checks passed")
        self.assertEqual((self.issue.labels, self.issue.column, self.issue.state), (["ralph-story"], "Done", "closed"))
        self.assertEqual([text.partition("\n")[2] for text in self.issue.said],
                         ["Taken by worker 1", "Done in abc123.\n\nChecks passed"])
        self.assertEqual(plugin.states(), {"#1": State.DONE})

    def test_a_write_whose_answer_is_lost_is_not_duplicated(self) -> None:
        for response in (refusal(502, "Bad Gateway"), HANG_UP):
            issue = self.hub.open()
            for write in ("POST .*/comments", "POST .*/labels", "DELETE", "PATCH"):
                self.server.fail(write, response, takes_effect=True)
            plugin = self.plugin()
            plugin.record(f"#{issue.number}", State.STARTED)
            plugin.record(f"#{issue.number}", State.DONE)
            self.assertEqual((len(issue.said), issue.labels, issue.state), (2, ["ralph-story"], "closed"))

    def test_a_write_that_was_lost_is_sent_again(self) -> None:
        self.server.fail("POST .*/comments", refusal(503, "Unavailable"), times=2)
        self.plugin().record("#1", State.DONE)
        self.assertEqual(len(self.issue.said), 1)

    def test_starting_reads_again_and_then_freezes_the_text(self) -> None:
        plugin = self.plugin()
        plugin.tasks()
        self.hub.edit(self.issue, "Second")
        plugin.record("#1", State.STARTED)
        self.hub.edit(self.issue, "Third")
        self.assertEqual(plugin.tasks()["#1"]["details"], "Second")
        plugin.record("#1", State.OPEN, failed=True)
        task = plugin.tasks()["#1"]
        self.assertEqual((task["details"], task["state"]), ("Third", State.OPEN))

    def test_what_has_changed_meanwhile_is_not_started(self) -> None:
        outsiders = self.hub.open(by="outsider", labels=())
        self.hub.label(outsiders, "ralph-story")
        self.hub.open()
        plugin = self.plugin(refresh_seconds="3600")
        plugin.tasks()
        self.hub.set_state(self.issue, "closed")
        self.hub.edit(outsiders, "Something else", "outsider")
        self.plugin().record("#3", State.OPEN, failed=True)
        self.server.requests.clear()
        for id in ("#1", "#2", "#3"):
            plugin.record(id, State.STARTED)
        self.assertEqual((plugin.states(), self.writes()), ({"#1": State.DONE, "#3": State.OPTIONAL}, []))

    def test_taking_the_label_off_cancels_a_running_task(self) -> None:
        plugin = self.plugin()
        plugin.record("#1", State.STARTED)
        self.hub.unlabel(self.issue, "ralph-story")
        self.assertEqual(plugin.states(), {"#1": State.CANCELLED})

    def test_a_failure_waits_for_a_trusted_change(self) -> None:
        self.hub.viewer = "github-actions[bot]"
        changes: list[Callable[[Issue, str], None]] = [self.hub.comment, self.hub.edit, self.hub.label]
        for change in changes:
            plugin = self.plugin()
            plugin.record("#1", State.STARTED)
            count = len(self.issue.said)
            for each in (plugin, self.plugin()):
                each.record("#1", State.OPEN, failed=True, note="Tests fail")
            self.assertEqual(len(self.issue.said), count + 1)
            self.assertNotIn("ralph-in-progress", self.issue.labels)
            self.hub.comment(self.issue, "Any news?", "outsider")
            self.assertEqual([plugin.states(), self.plugin().states()], [{"#1": State.OPTIONAL}] * 2)
            change(self.issue, "again")
            self.assertEqual(plugin.states(), {"#1": State.OPEN})

    def test_open_reopens_unless_a_person_does_not_want_it(self) -> None:
        plugin = self.plugin()
        plugin.record("#1", State.DONE)
        plugin.record("#1", State.OPEN, note="Undone")
        self.assertEqual((self.issue.state, plugin.states()), ("open", {"#1": State.OPEN}))
        self.hub.set_state(self.issue, "closed", "not_planned")
        plugin.record("#1", State.OPEN)
        self.assertEqual(self.issue.state, "closed")

    def test_notes_mention_nobody_and_fit(self) -> None:
        self.plugin().record("#1", State.DONE, note="@team &#64;team a@b.example " + "é@" * 70000)
        self.assertIn("@\u2060team &\u2060#64;team a@b.example", self.issue.said[0])

    def test_a_broken_board_warns_once_and_stops_nothing(self) -> None:
        self.server.fail("graphql", Response(200, {"errors": [{"message": "Missing scope"}]}), times=9)
        plugin = self.plugin(board="Plan")
        plugin.record("#1", State.STARTED)
        plugin.record("#1", State.DONE)
        self.assertEqual((self.issue.state, len(plugin.warnings)), ("closed", 1))
        self.assertIn("Missing scope", plugin.warnings[0])

    def test_workers_record_side_by_side(self) -> None:
        issues = [self.issue] + [self.hub.open() for _ in range(3)]

        def work(number: int) -> None:
            plugin = self.plugin()
            plugin.record(f"#{number}", State.STARTED, note=f"Worker {number}")
            plugin.record(f"#{number}", State.DONE)

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, self.hub.issues))
        self.assertEqual([(issue.state, len(issue.said)) for issue in issues], [("closed", 2)] * 4)

    def test_bad_ids(self) -> None:
        plugin = self.plugin()
        for id, problem in [("1/../2", "not the id of an issue"), ("#7", "does not exist")]:
            self.assertRaisesRegex(PluginError, problem, plugin.record, id, State.DONE)


class Refining(World):
    def test_keeps_the_original_and_the_approval(self) -> None:
        for viewer in ("runner", "github-actions[bot]"):
            self.hub.viewer = viewer
            issue = self.hub.open(body="### Acceptance Criteria\nMake it nice", by="outsider", labels=("idea",))
            self.hub.label(issue, "ralph-analyze")
            id, plugin = f"#{issue.number}", self.plugin()
            plugin.record(id, State.STARTED)
            for each in (plugin, self.plugin()):
                each.call("refine", id=id, message=f"Here it is:\n```markdown\n{STORY}\n```\nBye\nRALPH: DONE")
            self.assertEqual((sorted(issue.labels), len(issue.said)), (["idea", "ralph-story"], 2))
            self.assertRegex(str(issue.body), "(?s)^### Priority.*@\u2060types.*f\u2060ixes.*builds\n\n<details>.*nice")
            task = self.plugin().tasks()[id]
            self.assertEqual((task["is_rough"], task["priority"], task["criteria"]), (False, 2, ["It builds"]))
            self.assertIn("@types/node, which fixes #1", task["details"])
            self.hub.edit(issue, "Something else", "outsider")
            self.assertNotIn(id, plugin.tasks())

    def test_refuses_a_message_without_a_story_and_an_issue_that_changed(self) -> None:
        issue = self.hub.open(body="Rough", labels=("ralph-analyze",))
        plugin = self.plugin()
        plugin.record("#1", State.STARTED)
        self.assertIn("### Acceptance Criteria", plugin.call("story_form"))
        self.assertRaisesRegex(PluginError, "holds no story", plugin.call, "refine", id="#1", message="I did it")
        self.hub.edit(issue, "Rougher")
        self.assertRaisesRegex(PluginError, "was edited", plugin.call, "refine", id="#1", message=STORY)
        self.assertEqual(issue.body, "Rougher")


class SettingUp(World):
    def test_is_safe_to_repeat(self) -> None:
        self.hub.board = "shop"
        self.hub.open()
        self.server.fail("POST .*/labels", refusal(500, "Oops"), takes_effect=True)
        report = self.plugin().call("set_up", folder=str(self.home))
        self.assertEqual({name: label["color"] for name, label in self.hub.labels.items()},
                         {"ralph-story": "5319E7", "ralph-in-progress": "FBCA04", "ralph-analyze": "D93F0B"})
        self.assertIn("on the board `shop`.\nOpen issues: 1 to work on, 0 to refine", report)
        folder = self.home / ".github" / "ISSUE_TEMPLATE"
        (folder / "ralph-story.yml").rename(folder / "ours.yml")
        self.assertIn("issues/new?labels=ralph-analyze", (folder / "config.yml").read_text())
        (folder / "config.yml").write_text("ours")
        self.server.requests.clear()
        self.assertEqual(self.plugin().call("set_up", folder=str(self.home)).count("Kept"), 5)
        self.assertEqual(sorted(file.name for file in folder.iterdir()), ["config.yml", "ours.yml"])
        self.assertEqual(self.writes(), [])
        self.assertEqual((folder / "config.yml").read_text(), "ours")
