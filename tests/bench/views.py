"""Times the views that stay open: until they have shown a run, and while nothing happens."""

import os
import pty
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from world import RALPH, Cost, World

# What the page asks for when it opens.
FIRST_REQUESTS = ("", "api/overview", "api/board", "api/list")

View = Callable[[World], "subprocess.Popen[bytes]"]


class Dashboard:
    """A view that asks its server as the page does."""

    def __init__(self, *requests: str) -> None:
        self.requests = (*FIRST_REQUESTS, *requests)
        self.address = ""

    def __call__(self, place: World) -> "subprocess.Popen[bytes]":
        server = subprocess.Popen([*RALPH, "serve"], cwd=place.project, env=place.environment, stdout=subprocess.PIPE)
        self.address = next(iter(server.stdout or ())).decode().strip()
        for request in self.requests:
            self.ask(request)
        return server

    def ask(self, request: str) -> None:
        build_opener(ProxyHandler({})).open(self.address + request).read()


def open_on_terminal(place: World, awaited: bytes, *arguments: str) -> "subprocess.Popen[bytes]":
    """`cat` takes what it draws after the awaited text."""
    ours, theirs = pty.openpty()
    view = subprocess.Popen(["setsid", "--ctty", *RALPH, *arguments], cwd=place.project,
                            env={**place.environment, "TERM": "xterm"}, stdin=theirs, stdout=theirs)
    os.close(theirs)
    drawn = b""
    while awaited not in drawn:
        drawn += os.read(ours, 65536)
    subprocess.Popen(["cat"], stdin=ours, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    os.close(ours)
    return view


def open_monitor(place: World) -> "subprocess.Popen[bytes]":
    return open_on_terminal(place, b"quit", "monitor")


def open_live_view(place: World) -> "subprocess.Popen[bytes]":
    return open_on_terminal(place, b"Working", "--command", "sleep 600")


def cpu_seconds_of(process: "subprocess.Popen[bytes]") -> float:
    return sum(int(file.read_text().split()[0]) for file in Path(f"/proc/{process.pid}").glob("task/*/schedstat")) / 1e9


@contextmanager
def opened(place: World, view: View) -> Iterator["subprocess.Popen[bytes]"]:
    with view(place) as process:
        try:
            yield process
        finally:
            process.terminate()


def opening(place: World, view: View) -> Cost:
    started = time.monotonic()
    with opened(place, view) as process:
        seconds = time.monotonic() - started
        status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
        return Cost(seconds, cpu_seconds_of(process), int(status["VmHWM"].split()[0]) / 1024)


def idle_shares(place: World, seconds: int = 10) -> dict[str, float]:
    """The share of a core that each view of a run takes while its agent says nothing."""
    page = Dashboard()
    with opened(place, open_live_view) as runner, opened(place, open_monitor) as monitor, opened(place, page) as server:
        views = {"the live view": runner, "`monitor`": monitor, "`serve`": server}
        before = {name: cpu_seconds_of(process) for name, process in views.items()}
        for _ in range(seconds):
            page.ask("api/overview")
            time.sleep(1)
        return {name: (cpu_seconds_of(process) - before[name]) / seconds for name, process in views.items()}
