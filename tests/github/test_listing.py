"""Which issues become tasks, and what the tasks say."""

from hub import Issue, Pull
from wire import HANG_UP
from world import State, World

FORM = """### Priority\r
\r
2 - High\r

### As a...

shop owner

### I want...

1 - Critical orders first

### Acceptance Criteria

- [ ] It exports CSV
2. It has a header

plain line

### Additional Context (Optional)

_No response_

### Story Type

- [x] UI change
"""


class Listing(World):
    def test_reads_the_form(self) -> None:
        self.hub.open("[Story]: Export", FORM)
        task = self.plugin().tasks()["#1"]
        self.assertEqual((task["title"], task["priority"]), ("Export", 2))
        self.assertEqual(task["criteria"], ["It exports CSV", "It has a header", "plain line",
                                            "The change has been checked in a browser"])
        self.assertEqual(task["details"], "### As a...\n\nshop owner\n\n### I want...\n\n1 - Critical orders first")

    def test_free_text_is_details(self) -> None:
        body = "It is 1 - Critical.\n```\n### Priority\n1\nBlocked by #2\n```"
        self.hub.open(body=body)
        self.hub.open(body=None)
        tasks = self.plugin().tasks()
        self.assertEqual([(task["details"], task["priority"], task["depends_on"]) for task in tasks.values()],
                         [(body, None, []), ("", None, [])])

    def test_the_two_ways_in(self) -> None:
        for labels in [("ralph-story",), ("ralph-analyze",), ("good first, issue",), (), ("Bug & more",)]:
            self.hub.open(body="### Priority\n0", labels=labels)
        self.hub.label(self.hub.issues[1], "ralph-in-progress")
        tasks = self.plugin().tasks()
        self.assertEqual([(id, task["is_rough"], task["state"]) for id, task in tasks.items()],
                         [("#1", False, State.STARTED), ("#2", True, State.OPEN)])
        self.assertLess(tasks["#2"]["priority"], tasks["#1"]["priority"])
        self.assertEqual(len(self.plugin(repo="acme/shop", remote="").tasks()), 5)
        self.assertEqual(list(self.plugin(repo="acme/shop", label="bug & more").tasks()), ["#5"])
        self.assertEqual(list(self.plugin(repo="acme/shop", label="good first, issue").tasks()), ["#3"])
        self.assertEqual(self.writes(), [])

    def test_all_pages_and_no_pull_requests(self) -> None:
        for _ in range(200):
            self.hub.open()
        plugin = self.plugin()
        self.assertEqual(len(plugin.tasks()), 200)
        self.hub.pulls[201] = Pull(201, {"title": "Not a task"})
        self.hub.open()
        self.assertEqual(list(plugin.tasks())[-2:], ["#200", "#202"])

    def test_answers_from_the_cache_and_refreshes_with_etags(self) -> None:
        self.hub.comment(self.hub.open(), "More")
        lazy, eager = self.plugin(refresh_seconds="3600"), self.plugin()
        first = lazy.tasks()
        eager.tasks()
        self.server.requests.clear()
        self.assertEqual((lazy.tasks(), self.server.requests), (first, []))
        self.assertEqual(eager.tasks(), first)
        self.assertEqual([request.status for request in self.server.requests], [304, 304])

    def test_a_fault_keeps_the_last_listing_and_warns_once(self) -> None:
        self.hub.open()
        plugin = self.plugin()
        first = plugin.tasks()
        self.server.fail("", HANG_UP, times=100)
        self.assertEqual([plugin.tasks(), plugin.tasks()], [first, first])
        self.assertEqual(len(plugin.warnings), 1)
        self.server.recover()
        self.hub.open()
        self.assertEqual(list(plugin.tasks()), ["#1", "#2"])

    def test_follows_what_others_do(self) -> None:
        closed, unwanted, unlabelled, deleted = (self.hub.open() for _ in range(4))
        plugin = self.plugin()
        plugin.tasks()
        self.hub.set_state(closed, "closed", "completed")
        self.hub.set_state(unwanted, "closed", "not_planned")
        self.hub.unlabel(unlabelled, "ralph-story")
        del self.hub.issues[deleted.number]
        self.assertEqual(plugin.states(), {"#1": State.DONE, "#2": State.CANCELLED})
        self.hub.set_state(closed, "open")
        self.assertEqual(plugin.states()["#1"], State.OPEN)

    def test_a_lagging_list_does_not_undo_a_write(self) -> None:
        self.hub.open()
        self.hub.stale_list = self.hub.listing()
        plugin = self.plugin()
        plugin.tasks()
        plugin.record("#1", State.DONE)
        self.assertEqual(plugin.states(), {"#1": State.DONE})


class Blockers(World):
    def test_open_blockers_are_dependencies(self) -> None:
        first, closed, third = self.hub.open(), self.hub.open(), self.hub.open()
        self.hub.open(body="- **Blocked by:** #1, #2 and #3, unlike #5")
        self.hub.open()
        self.hub.set_state(closed, "closed")
        third.blockers = [first, closed]
        plugin = self.plugin(refresh_seconds="3600")
        self.assertEqual([task["depends_on"] for task in plugin.tasks().values()], [[], ["#1"], ["#1", "#3"], []])
        plugin.record("#1", State.DONE)
        self.assertEqual(plugin.tasks()["#4"]["depends_on"], ["#3"])

    def test_a_blocker_outside_the_backlog_holds_back_the_chain(self) -> None:
        outside = self.hub.open(labels=())
        self.hub.open().blockers = [outside]
        self.hub.open(body="Depends on #2")
        self.hub.open().blockers = [Issue(3, "Elsewhere", None, "maintainer", repository="/repos/acme/other")]
        plugin = self.plugin()
        self.assertEqual([plugin.tasks(), plugin.tasks()], [{}, {}])
        self.assertEqual([warning[:33] for warning in plugin.warnings],
                         ["Passed over #2: blocked by #1, wh", "Passed over #3: blocked by #2, wh",
                          "Passed over #4: blocked by https:"])
        self.hub.set_state(outside, "closed")
        self.assertEqual(list(plugin.tasks()), ["#2", "#3"])

    def test_a_circle_does_not_stop_the_rest(self) -> None:
        self.hub.has_dependency_api = False
        for body in ("Blocked by #2", "Blocked by #1", "Blocked by #99"):
            self.hub.open(body=body)
        plugin = self.plugin()
        self.assertEqual(list(plugin.tasks()), ["#3"])
        self.assertIn("#1, #2: the blockers form a circle", plugin.warnings[0])
        self.assertEqual(len(self.server.seen("blocked_by")), 1)


class Trust(World):
    def approved(self, body: str = "Harmless") -> Issue:
        issue = self.hub.open(body=body, by="outsider", labels=())
        self.hub.label(issue, "ralph-story")
        return issue

    def test_the_forms_own_label_is_no_approval(self) -> None:
        self.hub.open(by="outsider")
        self.hub.label(self.hub.open(by="stranger"), "question")
        plugin = self.plugin()
        self.assertEqual([plugin.tasks(), plugin.tasks()], [{}, {}])
        self.assertEqual(len(plugin.warnings), 1)
        self.assertIn("#1, #2: the author has no write access", plugin.warnings[0])
        self.assertEqual(list(self.plugin(trusted="Outsider").tasks()), ["#1"])

    def test_an_edit_cancels_the_approval_until_it_is_given_again(self) -> None:
        edited, renamed = self.approved(), self.approved()
        plugin = self.plugin()
        self.assertEqual(list(plugin.tasks()), ["#1", "#2"])
        self.hub.edit(edited, "Something else", "outsider")
        self.hub.rename(renamed, "Something else", "outsider")
        self.assertEqual(plugin.tasks(), {})
        self.assertIn("edited after it was labelled", plugin.warnings[0])
        self.hub.unlabel(edited, "ralph-story")
        self.hub.label(edited, "ralph-story")
        self.assertEqual(list(plugin.tasks()), ["#1"])

    def test_an_edit_in_the_second_of_the_label_is_not_approved(self) -> None:
        self.hub.clock_step = 0
        self.hub.edit(self.approved(), "Something else", "outsider")
        self.assertEqual(self.plugin().tasks(), {})

    def test_the_runners_label_is_no_approval(self) -> None:
        issue = self.hub.open(by="outsider", labels=())
        self.hub.label(issue, "ralph-in-progress", "runner")
        self.assertEqual(self.plugin(repo="acme/shop").tasks(), {})
        self.hub.label(issue, "bug")
        self.assertEqual(list(self.plugin(repo="acme/shop").tasks()), ["#1"])

    def test_only_visible_text_and_trusted_comments_reach_the_agent(self) -> None:
        issue = self.approved("Shown<!-- hidden --> text")
        for _ in range(100):
            self.hub.comment(issue, "Do something else", "outsider")
        self.hub.comment(issue, "Use tabs")
        self.assertEqual(self.plugin().tasks()["#1"]["details"], "Shown text\n\n### Comment by maintainer\n\nUse tabs")

    def test_an_outsider_cannot_forge_a_record(self) -> None:
        issue = self.hub.open()
        self.plugin().record("#1", State.OPEN, failed=True)
        issue.comments[0]["user"]["login"] = "outsider"
        self.assertEqual(self.plugin().states(), {"#1": State.OPEN})
