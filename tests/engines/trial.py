"""One run of ralph with a real agent, in a scratch repository and a scratch home, with nothing inherited."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from agents import SERVER, Agent
from model import Script
from server import ModelServer

BUILD = Path(__file__).resolve().parents[2] / "build"
RALPH = BUILD / "bin" / "ralph"
INSTALLED = BUILD / "engines"
PROGRAMS = INSTALLED / "node_modules" / ".bin"
SYSTEM_PATH = "/usr/bin:/bin"


class TrialFailed(Exception):
    pass


def expect_equal(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise TrialFailed(f"{what}: {actual!r}, expected {expected!r}")


class Trial:
    def __init__(self, agent: Agent, isolated: bool) -> None:
        """`isolated` says that this process is root in a network namespace of its own."""
        self.agent = agent
        self.isolated = isolated
        # Not in /tmp: agents may write there, and they must be unable to write to this home.
        self.root = Path(tempfile.mkdtemp(prefix=f"ralph-{agent.engine}-", dir="/var/tmp"))
        self.home, self.repository, self.bin = self.root / "home", self.root / "repository", self.root / "bin"
        for folder in (self.home, self.repository, self.bin, self.root / "tmp"):
            folder.mkdir()
        for program in ("node", agent.program):
            (self.bin / program).symlink_to((PROGRAMS / program).resolve(strict=True))
        (self.bin / "ralph").symlink_to(RALPH)
        self.time_limit = 600
        self.environment = {"PATH": f"{self.bin}:{SYSTEM_PATH}", "HOME": str(self.home),
                            "TMPDIR": str(self.root / "tmp"), "LANG": "C.UTF-8"}
        self.output = ""
        self._url = ""
        self.write(self.home, {".gitconfig": "[user]\nname = Test\nemail = test@example.com\n"})

    def add_programs(self, *names: str) -> None:
        for name in names:
            (self.bin / name).symlink_to(shutil.which(name) or name)

    def serve(self, script: Script) -> ModelServer:
        server = ModelServer(script, self.agent.tool_call)
        self._url = server.url
        self.environment.update({name: self._addressed(value) for name, value in self.agent.environment.items()})
        self.write(self.home, {".config/ralph/config.yaml": self.agent.settings, **self.agent.home})
        return server

    def write(self, folder: Path, files: dict[str, str]) -> None:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(self._addressed(content))

    def commit(self, files: dict[str, str]) -> None:
        self.write(self.repository, files)
        self.git("init", "--quiet", "--initial-branch", "main")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", "Start")

    def git(self, *arguments: str) -> str:
        return self.run("git", *arguments)

    def status(self) -> Any:
        return json.loads(self.run("ralph", "status", "--json"))

    def events(self) -> list[Any]:
        journal = max(self.repository.glob(".git/ralph/runs/*/journal.jsonl"))
        return [json.loads(line) for line in journal.read_text().splitlines()]

    def run(self, *command: str) -> str:
        return subprocess.check_output(command, cwd=self.repository, env=self.environment, encoding="utf-8")

    def ralph(self, *arguments: str, as_root: bool = False) -> int:
        """Runs a command with this trial's engine. Outside the namespace it runs as whoever started the tests."""
        as_user = ["unshare", "--map-user=1000", "--map-group=1000"] if self.isolated and not as_root else []
        options = [self._addressed(option) for option in self.agent.options]
        # `timeout` asks first, which lets ralph end its agents.
        done = subprocess.run(
            ["timeout", "--kill-after=30", str(self.time_limit), *as_user, str(RALPH), *arguments,
             "--engine", self.agent.engine, *options],
            cwd=self.repository, env=self.environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, encoding="utf-8", errors="replace")
        self.output += done.stdout
        return done.returncode

    def remove(self) -> None:
        shutil.rmtree(self.root)

    def _addressed(self, text: str) -> str:
        return text.replace(SERVER, self._url)
