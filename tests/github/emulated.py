"""The issue flow against `emulate`, a GitHub emulator that was written elsewhere. `conformance` installs it."""

import json
import socket
import subprocess
import time
import urllib.request
from typing import Any

from hub import ROOT, TOKEN
from test_recording import STORY
from world import BUILD, Plugin, State, World

INSTALLED = BUILD / "github"


class Emulated(World):
    def setUp(self) -> None:
        super().setUp()
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        (self.root / "state.json").write_text(json.dumps({
            "tokens": {TOKEN: {"login": "acme"}, "outsider": {"login": "outsider"}},
            "github": {"users": [{"login": "acme"}, {"login": "outsider"}],
                       "repos": [{"owner": "acme", "name": "shop", "auto_init": True}]}}))
        programs = INSTALLED / "node_modules"
        emulator = subprocess.Popen([programs / "node/bin/node", programs / ".bin/emulate", "start",
                                     "--service", "github", "--port", str(port), "--seed", "state.json"],
                                    cwd=self.root, env={"HOME": str(self.home)}, stdout=subprocess.DEVNULL)
        self.addCleanup(emulator.wait)
        self.addCleanup(emulator.terminate)
        deadline = time.monotonic() + 60
        while True:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    break
            self.assertTrue(emulator.poll() is None and time.monotonic() < deadline)
            time.sleep(0.05)

    def api(self, path: str, token: str = TOKEN, **body: object) -> Any:
        request = urllib.request.Request(self.url + ROOT + path, json.dumps(body).encode() if body else None,
                                         {"Authorization": f"Bearer {token}", "Content-Type": "application/json"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)

    def source(self) -> Plugin:
        return self.plugin(api_url=self.url)

    def test_from_set_up_to_close(self) -> None:
        self.assertEqual(self.source().call("set_up", folder=str(self.home)).count("Created"), 3)
        self.assertNotIn("Created", self.source().call("set_up", folder=str(self.home)))
        self.api("/issues", title="Rough", labels=["ralph-analyze"])
        self.api("/issues", title="Hard", body="Blocked by #1", labels=["ralph-story"])
        self.api("/issues", "outsider", title="Untrusted", labels=["ralph-story"])
        plugin = self.source()
        self.assertEqual([(id, task["is_rough"], task["depends_on"]) for id, task in plugin.tasks().items()],
                         [("#1", True, []), ("#2", False, ["#1"])])
        self.assertIn("Passed over #3", plugin.warnings[0])

        plugin.record("#1", State.STARTED, note="Refining")
        plugin.call("refine", id="#1", message=STORY)
        self.assertEqual(self.source().tasks()["#1"]["criteria"], ["It builds"])
        plugin.record("#1", State.STARTED, note="Working")
        self.assertEqual(self.source().states()["#1"], State.STARTED)
        for each in (plugin, self.source()):
            each.record("#1", State.DONE, commit="abc123")
        issue = self.api("/issues/1")
        self.assertEqual((issue["state"], issue["comments"], [label["name"] for label in issue["labels"]]),
                         ("closed", 4, ["ralph-story"]))

        plugin.record("#2", State.STARTED)
        plugin.record("#2", State.OPEN, failed=True, note="Too hard")
        self.assertEqual(self.source().states(), {"#2": State.OPTIONAL})
        self.api("/issues/2/comments", body="A hint")
        self.assertEqual(plugin.states(), {"#1": State.DONE, "#2": State.OPEN})

    def test_pages(self) -> None:
        for number in range(105):
            self.api("/issues", title=f"Task {number}", labels=["ralph-story"])
        self.assertEqual(len(self.source().tasks()), 105)
