"""Scratch repositories, and the timing of a runner in one."""

import json
import os
import resource
import select
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
CACHE = PROJECT / "build/bench"
RALPH = [str(PROJECT / "build/bin/ralph")]
PEER_PACKAGES = ["ralphy-cli@4.7.2", "ralph-tui@0.11.0", "@oven/bun-linux-x64-baseline"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


@cache
def tool_folder() -> Path:
    folder = CACHE / "bin"
    folder.mkdir(parents=True, exist_ok=True)
    for program, source in (("claude", "agent.c"), ("meter", "meter.c")):
        subprocess.run(["cc", "-O2", "-o", folder / program, Path(__file__).with_name(source)], check=True)
    return folder


@cache
def peer(name: str) -> list[str]:
    modules = CACHE / "node_modules"
    if not (modules / "ralph-tui").exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", CACHE, *PEER_PACKAGES],
                       check=True)
    parts = {"ralphy-cli": ["ralphy-cli/dist/ralphy-linux-x64"],
             "ralph-tui": ["@oven/bun-linux-x64-baseline/bin/bun", "ralph-tui/dist/cli.js"]}[name]
    (modules / parts[0]).chmod(0o755)
    return [str(modules / part) for part in parts]


@cache
def without_network() -> list[str]:
    for prefix in (["unshare", "--net"], ["unshare", "--map-current-user", "--net"]):
        if subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
            return prefix
    return []


def megabytes_below(pid: int) -> float:
    """The resident memory of a process and of all that it started, less the agent."""
    process = Path(f"/proc/{pid}")
    try:
        if (process / "comm").read_text().strip() == "claude":
            return 0
        pages = int((process / "statm").read_text().split()[1])
        children = " ".join(path.read_text() for path in process.glob("task/*/children")).split()
    except OSError:
        return 0
    return pages * resource.getpagesize() / 2**20 + sum(megabytes_below(int(child)) for child in children)


class World:
    """A home, and a repository of `files` files. Nothing of the user's environment is in it."""

    def __init__(self, root: Path, files: int) -> None:
        self.root = root
        self.project = root / "project"
        self.environment = {"PATH": f"{tool_folder()}:/usr/bin:/bin", "HOME": str(root / "home"),
                            "TMPDIR": str(root / "tmp"), "LANG": "C.UTF-8"}
        for name in ("home", "tmp", "project"):
            (root / name).mkdir()
        (root / "home/.gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
        self.git("init", "--initial-branch=main")
        self.commit({f"src/{n // 100}/{n}.c": f"int f{n}(void);\n" * 60 for n in range(files)})
        self.git("repack", "-ad")
        if files > 1000:  # Git reads again every file that is as new as its index.
            time.sleep(1.1)
            self.git("update-index", "--really-refresh")

    def git(self, *arguments: str | Path) -> str:
        return subprocess.run(["git", *arguments], cwd=self.project, env=self.environment, check=True,
                              capture_output=True, text=True).stdout

    def commit(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Prepare")

    def start(self, command: Sequence[str], output: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
        return subprocess.Popen([*without_network(), *command], cwd=self.project, env=self.environment,
                                stdin=subprocess.DEVNULL, stdout=output)

    def measure(self, command: Sequence[str], folders: Sequence[Path] = ()) -> Cost:
        """Runs the command in the project, or at once in each of the folders."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        started = time.monotonic()
        running = [subprocess.Popen([*without_network(), *command], cwd=folder, env=self.environment,
                                    stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                   for folder in folders or [self.project]]
        peak = max(wait_and_watch(process) for process in running)
        seconds = time.monotonic() - started
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Cost(seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak)

    def require_landed(self, count: int, git_dir: Path) -> None:
        made = self.git("--git-dir", git_dir, "ls-tree", "--name-only", "main", "made/").split()
        if len(made) != count:
            raise SystemExit(f"{len(made)} of {count} tasks landed, so the time means nothing")


def wait_and_watch(process: "subprocess.Popen[bytes]") -> float:
    """Returns its peak memory."""
    peak = 0.0
    with os.fdopen(os.pidfd_open(process.pid)) as exit_of_process:
        while not select.select([exit_of_process], [], [], 0.05)[0]:
            peak = max(peak, megabytes_below(process.pid))
    process.wait()
    return peak


@contextmanager
def world(files: int = 100) -> Iterator[World]:
    root = Path(tempfile.mkdtemp(prefix="ralph-bench-", dir="/var/tmp"))
    try:
        yield World(root, files)
    finally:
        shutil.rmtree(root)


def titles(lengths: Sequence[float], megabytes: int = 0) -> list[str]:
    return [f"step-{n}-{round(length * 1000)}ms-{megabytes}mb" for n, length in enumerate(lengths)]


def yaml_backlog(names: Sequence[str], sizes: Sequence[float] = ()) -> str:
    return "tasks:\n" + "".join(f"  - title: {name}\n    completed: false\n    parallel_group: 1\n"
                                + (f"    size: {sizes[n]}\n" if sizes else "") for n, name in enumerate(names))


def json_backlog(names: Sequence[str]) -> str:
    stories = [{"id": f"US-{n}", "title": name, "passes": False} for n, name in enumerate(names)]
    return json.dumps({"name": "bench", "userStories": stories}, indent=2)


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = ["| " + " | ".join(cells) + " |" for cells in (heads, *rows)]
    print(lines[0], "|---" * len(heads) + "|", *lines[1:], "", sep="\n", flush=True)
