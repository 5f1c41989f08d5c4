"""A scratch home, a remote and a GitHub, in which the plugin runs with nothing inherited."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from enum import IntEnum
from pathlib import Path
from typing import Any

from hub import TOKEN, Hub
from wire import Json

BUILD = Path(os.environ.get("RALPH_BUILD_DIR", Path(__file__).resolve().parents[2] / "build"))
TOOLS = ["git", "sh", "env", "cat", "grep", "rm", "sleep", "tr", "touch"]


class State(IntEnum):
    OPEN, STARTED, DONE, CANCELLED, OPTIONAL = range(5)


class Ci(IntEnum):
    NONE, ABSENT, RUNNING, PASSED, FAILED = range(5)


class PluginError(Exception):
    pass


class Plugin:
    """One instance, in a process of its own, called through the C interface."""

    def __init__(self, settings: dict[str, str], environment: dict[str, str]) -> None:
        self.warnings: list[str] = []
        self._process = subprocess.Popen(
            [BUILD / "tests" / "github_driver", *(f"{key}={value}" for key, value in settings.items())],
            env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def close(self) -> None:
        self._process.communicate(timeout=60)
        assert self._process.returncode == 0

    def call(self, name: str, **arguments: object) -> Any:
        assert self._process.stdin and self._process.stdout
        print(json.dumps({"call": name, **arguments}), file=self._process.stdin, flush=True)
        while "warning" in (reply := json.loads(self._process.stdout.readline())):
            self.warnings.append(reply["warning"])
        if "error" in reply:
            raise PluginError(reply["error"])
        return reply["result"]

    def tasks(self) -> dict[str, Json]:
        return {task["id"]: task for task in self.call("list")}

    def states(self) -> dict[str, State]:
        return {id: State(task["state"]) for id, task in self.tasks().items()}

    def record(self, id: str, state: State, **more: object) -> None:
        self.call("record", id=id, state=state, **more)

    def ci(self, commit: str) -> tuple[Ci, str]:
        report = self.call("ci", commit=commit)
        return Ci(report["state"]), report["log"]


class World(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.home, self.bin, self.bare = self.root / "home", self.root / "bin", self.root / "acme" / "shop.git"
        for folder in (self.home, self.bin, self.bare):
            folder.mkdir(parents=True)
        for tool in TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool, path=os.defpath) or tool)
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
        self.environment = {"PATH": str(self.bin), "HOME": str(self.home), "LANG": "C.UTF-8", "GH_TOKEN": TOKEN,
                            "GIT_CONFIG_NOSYSTEM": "1"}
        self.hub = Hub(self.bare, dict(self.environment))
        self.server = self.hub.server
        self.addCleanup(self.hub.close)

    def create_remote(self) -> str:
        """Returns the first commit of `main`."""
        self.hub.git("init", "--quiet", "--bare", "--initial-branch=main")
        return self.commit_on("main")

    def commit_on(self, branch: str, parent: str = "") -> str:
        tree = self.hub.git("hash-object", "-w", "-t", "tree", os.devnull)
        commit = self.hub.git("commit-tree", tree, "-m", f"On {branch}", *(["-p", parent] if parent else []))
        self.hub.git("update-ref", f"refs/heads/{branch}", commit)
        return commit

    def script(self, path: Path, body: str) -> None:
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)

    def plugin(self, **settings: str) -> Plugin:
        usual = {"api_url": self.server.url, "remote": str(self.bare), "pause_seconds": "0", "refresh_seconds": "0"}
        plugin = Plugin(usual | settings, self.environment)
        self.addCleanup(plugin.close)
        return plugin

    def writes(self) -> list[str]:
        return [request.line for request in self.server.requests if request.writes]
