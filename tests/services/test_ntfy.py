import json
from http.client import HTTPConnection
from typing import Any

from scratch import Scratch

TOPIC = "unguessable-topic"


class Ntfy(Scratch):
    def setUp(self) -> None:
        super().setUp()
        self.environment["RALPH_NTFY_URL"] = f"http://{self.address}/{TOPIC}"
        settings = self.home / ".config" / "ralph" / "config.yaml"
        settings.parent.mkdir(parents=True)
        settings.write_text("notify: [ntfy]\n")

    def serve_ntfy(self, *options: str) -> None:
        (self.home / "server.yml").write_text("{}")
        self.serve("ntfy", "serve", "--config", "server.yml", "--listen-http", self.address, *options)

    def work(self, script: str, status: int) -> str:
        (self.home / "agent.sh").write_text(script)
        return self.ralph("run", "--engine", "command", "--command", f"sh {self.home}/agent.sh", status=status)

    def messages(self) -> list[Any]:
        connection = HTTPConnection(self.address)
        self.addCleanup(connection.close)
        connection.request("GET", f"/{TOPIC}/json?poll=1")
        return [json.loads(line) for line in connection.getresponse()]

    def test_a_blocked_task_arrives_as_urgent_text(self) -> None:
        self.serve_ntfy()
        self.commit_task("Grüße")
        self.work(r"printf '%s\n' 'RALPH: BLOCKED **a** \n " + "語" * 3000 + "'", status=1)
        blocked = self.messages()[0]
        self.assertEqual((blocked["title"], blocked["priority"]), ("ralph", 4))
        self.assertIn(r"**a** \n 語語", blocked["message"])
        self.assertEqual({"attachment", "content_type"} & set(blocked), set())

    def test_the_end_of_a_run_arrives_and_the_agent_never_sees_the_address(self) -> None:
        self.serve_ntfy()
        self.commit_task("List the environment")
        self.work("env > environment; echo RALPH: DONE", status=0)
        self.assertEqual(len(self.messages()), 1)
        self.assertNotIn(TOPIC, self.call("git", "show", "HEAD:environment"))

    def test_a_refusal_is_shown_without_the_address_and_fails_nothing(self) -> None:
        self.serve_ntfy("--auth-file", "users.db", "--auth-default-access", "deny-all")
        self.commit_task("Make a file")
        output = self.work("touch file; echo RALPH: DONE", status=0)
        self.assertIn("HTTP 403", output)
        self.assertNotIn(TOPIC, output)
