"""A scratch home and repository in which ralph and a real server run with nothing inherited."""

import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
SERVICES = BUILD / "services" / "bin"


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def is_listening(address: str) -> bool:
    host, port = address.split(":")
    with socket.socket() as client:
        return client.connect_ex((host, int(port))) == 0


class Scratch(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.repository = self.home / "repository"
        self.repository.mkdir()
        self.address = free_address()
        self.environment = {"PATH": "/usr/bin:/bin", "HOME": str(self.home), "LANG": "C.UTF-8"}
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
        self.call("git", "init", "--quiet")

    def call(self, *command: str | Path) -> str:
        return subprocess.check_output(command, cwd=self.repository, env=self.environment, stdin=subprocess.DEVNULL,
                                       encoding="utf-8", timeout=120)

    def serve(self, program: str, *arguments: str) -> None:
        log = self.home / "server.log"
        with log.open("w") as output:
            server = subprocess.Popen([SERVICES / program, *arguments], env=self.environment, cwd=self.home,
                                      stdout=output, stderr=output)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        deadline = time.monotonic() + 60
        while not is_listening(self.address):
            self.assertTrue(server.poll() is None and time.monotonic() < deadline, log.read_text())
            time.sleep(0.05)

    def commit_task(self, title: str) -> None:
        (self.repository / "PRD.md").write_text(f"- [ ] {title}\n")
        self.call("git", "add", "--all")
        self.call("git", "commit", "--quiet", "--message", "Start")

    def ralph(self, *arguments: str, status: int) -> str:
        """Returns all that it printed."""
        done = subprocess.run([BUILD / "bin" / "ralph", *arguments], cwd=self.repository, env=self.environment,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              encoding="utf-8", timeout=300)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout
