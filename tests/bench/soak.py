"""Runs a long backlog with faults and kills, and verifies that nothing is lost, done twice or leaked."""

import json
import random
import signal
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from world import RALPH, World, print_table, world

FAULTS = {"none": 75, "crash": 3, "silent": 2, "false-claim": 3, "failing-check": 3, "conflict": 6, "hang": 0.5,
          "daemon": 3, "own-commit": 3, "stale-lock": 1.5}
SIGNALS = (signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM)
IN_CHECKOUT: list[str] = []
IN_PARALLEL = ["--parallel", "--max-parallel", "4"]
CHECK = "test ! -e broken"


@dataclass(frozen=True)
class Gauge:
    """It counts as flat while it is no higher than `factor` times its first reading, plus `slack`."""
    name: str
    factor: float = 1
    slack: float = 0


# The runner remembers about 2 kB for each task, for its report.
OF_RUNNER = (Gauge("Memory, MB", 1.1, 2), Gauge("Descriptors", 1, 8), Gauge("Threads", 1, 2),
             Gauge("Mappings", 1.1, 20))
# Git's own limit is about 6,700 loose objects, by an estimate.
# An agent's own git can be ended in the middle of an object, which only `git gc` removes.
AT_REST = (Gauge("Processes"), Gauge("Refs", 1, 4), Gauge("Worktrees", 1, 4), Gauge("Loose objects", 0, 11_000),
           Gauge("Half-written objects", 1, 5), Gauge("Temporary files and locks"), Gauge("Other files in .git", 1, 50))


def read_runner(pid: int) -> list[float]:
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    return [int(status["VmRSS"].split()[0]) / 1024, len(list(process.glob("fd/*"))), int(status["Threads"]),
            (process / "maps").read_text().count("\n")]


def processes_in(folder: Path) -> int:
    count = 0
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            count += link.readlink().is_relative_to(folder)
    return count


def megabytes_of(files: Iterable[Path]) -> float:
    return sum(file.lstat().st_blocks for file in files) / 2048


class Soak:
    def __init__(self, place: World, seed: int, count: int) -> None:
        self.place = place
        self.draw = random.Random(seed)
        self.faults = {f"t{n:05}": fault for n, fault in
                       enumerate(self.draw.choices(list(FAULTS), list(FAULTS.values()), k=count))}
        self.kills: Counter[str] = Counter()
        self.problems: list[str] = []
        self.written = place.root / "tmp/written"
        place.environment["WRITTEN"] = str(self.written)
        place.git("config", "--global", "--unset", "gc.auto")
        ids = list(self.faults)
        needs = (self.draw.sample(ids[max(n - 20, 0):n], min(n, self.draw.choice((0, 0, 0, 1, 2))))
                 for n in range(count))
        place.commit({"shared.txt": "", "tasks.yaml": "tasks:\n" + "".join(
            f"  - {{id: {name}, title: Task {fault}, depends_on: [{', '.join(others)}], completed: false}}\n"
            for (name, fault), others in zip(self.faults.items(), needs))})

    def start(self, options: Sequence[str]) -> "subprocess.Popen[bytes]":
        agent = Path(__file__).with_name("faulty-agent").absolute()
        return self.place.start([*RALPH, "--command", str(agent), "--json", "--check", CHECK, "--idle-timeout", "2",
                                 "--retry-delay", "0", "--max-retries", "5", "--max-iterations", "1000000", *options])

    def events_of(self, runner: "subprocess.Popen[bytes]") -> Iterator[str]:
        for event in (json.loads(line) for line in runner.stdout or () if line.endswith(b"\n")):  # A kill can tear one.
            if (event["type"] == "task_held" and event["hold"] != "interrupted") or event.get("ending") == "error":
                self.problems.append(f"a run reported {event}")
            yield event["type"]

    def finish(self, runner: "subprocess.Popen[bytes]", *statuses: int) -> None:
        list(self.events_of(runner))
        if runner.wait() not in statuses:
            raise SystemExit("\n".join([*self.problems, f"a run exited with {runner.returncode}"]))

    def landed(self) -> list[str]:
        return self.place.git("log", "--format=%(trailers:key=Ralph-Task,valueonly)", "main", "--").split()

    def run_with_kills(self, until: int) -> None:
        """One run in five is hit as it starts, which is while it recovers the one before."""
        while len(self.landed()) < until:
            fatal = self.draw.choice(SIGNALS)
            with self.start(self.draw.choice((IN_CHECKOUT, IN_PARALLEL))) as runner:
                events = 0 if self.draw.random() < 0.2 else self.draw.randrange(1, 120)
                list(zip(range(events), self.events_of(runner)))
                time.sleep(self.draw.uniform(0, 0.03 if events else 0.15))
                runner.send_signal(fatal)
                self.finish(runner, 0, 130, -fatal)
            self.kills[fatal.name] += 1

    def run_calmly(self, options: Sequence[str], until: int) -> list[list[float]]:
        """Returns the runner's readings in the second fifth of the run, when it is warm, and in the last."""
        readings = []
        wanted = until - len(self.landed())
        with self.start(options) as runner:
            landings = (event for event in self.events_of(runner) if event == "task_landed")
            for _ in zip(range(wanted), landings):
                with suppress(OSError, KeyError):  # It has ended.
                    readings.append(read_runner(runner.pid))
            if until < len(self.faults):
                runner.send_signal(signal.SIGINT)
            self.finish(runner, 0, 130)
        fifth = len(readings) // 5
        return [[statistics.median(values) for values in zip(*part)]
                for part in (readings[fifth:2 * fifth], readings[-fifth:])]

    def temporary_files(self) -> list[Path]:
        root = self.place.root
        patterns = ("*.lock", "*.ralph-new", "tmp_pack_*", "tmp_idx_*", ".tmp-*")
        return [file.relative_to(root) for pattern in patterns
                for file in root.rglob(pattern) if file.parent != self.place.project / ".git/ralph"]

    def read_at_rest(self) -> list[float]:
        git_dir = self.place.project / ".git"
        files = {file for file in git_dir.rglob("*") if file.is_file()}
        objects, runs, reflogs = ({file for file in files if file.is_relative_to(git_dir / folder)}
                                  for folder in ("objects", "ralph/runs", "logs"))
        reflogs |= set(git_dir.glob("worktrees/*/logs/HEAD"))
        return [processes_in(self.place.root), len(self.place.git("for-each-ref").splitlines()),
                len(self.place.git("worktree", "list").splitlines()), len(list(git_dir.glob("objects/??/*"))),
                len(list(git_dir.glob("objects/??/tmp_obj_*"))), len(self.temporary_files()),
                len(files - objects - runs - reflogs),
                megabytes_of(objects), megabytes_of(runs), megabytes_of(reflogs)]

    def require_flat(self, gauges: Sequence[Gauge], first: Sequence[float], later: Sequence[float]) -> None:
        self.problems += [f"{gauge.name} grew from {before:g} to {after:g}" for gauge, before, after
                          in zip(gauges, first, later) if after > before * gauge.factor + gauge.slack]

    def require_each_once(self, where: str, found: Iterable[str], expected: Iterable[str]) -> None:
        have, want = Counter(found), Counter(iter(expected))
        if have != want:
            self.problems.append(f"{where} lacks {list(want - have)[:5]}, and has too many of {list(have - want)[:5]}")

    def verify(self) -> None:
        project = self.place.project
        conflicting = {name for name, fault in self.faults.items() if fault == "conflict"}
        self.require_each_once("the history", self.landed(), self.faults)
        self.require_each_once("made/", (file.name for file in project.glob("made/*/*")), self.faults)
        self.require_each_once("shared.txt", (project / "shared.txt").read_text().split(), conflicting)
        entries = (line.split() for line in (project / "progress.txt").read_text().splitlines())
        self.require_each_once("progress.txt", (words[4][:-1] for words in entries if words[:1] == ["##"]), self.faults)
        kept = {line for file in project.glob("made/*/*") for line in file.read_text().splitlines()}
        # A task that keeps conflicting is redone, and its earlier work is only in the reflog.
        lost = [line for line in self.written.read_text().splitlines()
                if line not in kept and line.split()[0] not in conflicting]
        faults = {f"work was lost: {lost[:5]}": lost,
                  "a task is not ticked": "completed: false" in (project / "tasks.yaml").read_text(),
                  "work that fails the check landed": self.place.git("log", "--oneline", "--", "broken"),
                  "the checkout is not clean": self.place.git("status", "--porcelain"),
                  "branches are left": self.place.git("branch") != "* main\n"}
        self.problems += [fault for fault, is_there in faults.items() if is_there]
        self.place.git("fsck", "--no-dangling")


def soak(seed: int, count: int) -> None:
    started = time.monotonic()
    with world() as place:
        run = Soak(place, seed, count)
        of_runner, at_rest = [], {}
        for options, kills_until, calm_until in ((IN_CHECKOUT, 0.2, 0.5), (IN_PARALLEL, 0.7, 1)):
            run.run_with_kills(round(kills_until * count))
            early, late = run.run_calmly(options, round(calm_until * count))
            run.require_flat(OF_RUNNER, early, late)
            of_runner += [early, late]
            at_rest[f"After {round(calm_until * count):,} tasks"] = run.read_at_rest()
        halfway, end = at_rest.values()
        run.require_flat(AT_REST, halfway, end)
        run.verify()
        print_table(["Without kills", "One slot, early", "Late", "Four slots, early", "Late"],
                    [[gauge.name, *(f"{value:.3g}" for value in row)] for gauge, *row in zip(OF_RUNNER, *of_runner)])
        names = [gauge.name for gauge in AT_REST] + ["Objects, MB", "Journals and logs, MB", "Reflogs, MB"]
        print_table(["Between runs", *at_rest],
                    [[name, *(f"{round(value, 1):,g}" for value in row)] for name, *row in zip(names, halfway, end)])
        print(f"{count:,} tasks, {sum(fault != 'none' for fault in run.faults.values())} of them with a fault; "
              + ", ".join(f"{times} {name}" for name, times in sorted(run.kills.items()))
              + f"; seed {seed}; {time.monotonic() - started:.0f} s.")
        if run.problems:
            print("Temporary files:", *run.temporary_files())
            raise SystemExit("\n".join(run.problems))
        print("Each task landed once, no work was lost, and nothing leaked.")
