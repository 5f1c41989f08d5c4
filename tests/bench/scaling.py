"""Times every command on small and large inputs."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from backlogs import FORMATS, SHAPES, as_yaml, draw_tasks
from views import Dashboard, View, idle_shares, open_monitor, opening
from world import RALPH, Cost, World, print_table, titles, world, yaml_backlog

Costs = dict[str, Cost]
STOPPED_AT_LIMIT = 3


def start_metered(place: World, arguments: Sequence[str], output: int) -> "subprocess.Popen[bytes]":
    return place.start(["meter", str(place.root / "cost"), *RALPH, *arguments], output)


def last_cost(place: World) -> Cost:
    seconds, cpu_seconds, kilobytes = map(float, (place.root / "cost").read_text().split())
    return Cost(seconds, cpu_seconds, kilobytes / 1024)


def once(place: World, *arguments: str, status: int = 0) -> Cost:
    with start_metered(place, arguments, subprocess.DEVNULL) as process:
        if process.wait() != status:
            raise SystemExit(f"`ralph {' '.join(arguments)}` exited with {process.returncode}, not {status}")
    return last_cost(place)


def cheapest(place: World, *arguments: str) -> Cost:
    return min((once(place, *arguments) for _ in range(3)), key=lambda cost: cost.seconds)


def per_task(place: World, count: int, *options: str) -> Cost:
    """The start and the end of the run are part of it."""
    before = int(place.git("rev-list", "--count", "main"))
    cost = once(place, "--claude", "--max-iterations", str(count), *options, status=STOPPED_AT_LIMIT)
    if int(place.git("rev-list", "--count", "main")) != before + count:
        raise SystemExit("not every task landed, so the time means nothing")
    return Cost(cost.seconds / count, cost.cpu_seconds / count, cost.megabytes)


def of_views(place: World, *requests: str) -> Costs:
    views: dict[str, View] = {"`monitor`": open_monitor, "`serve`": Dashboard(*requests)}
    return {name: min((opening(place, view) for _ in range(3)), key=lambda cost: cost.seconds)
            for name, view in views.items()}


def latest_journal(place: World) -> Path:
    return max(place.project.glob(".git/ralph/runs/*/journal.jsonl"))


def kill_during_an_attempt(place: World, *options: str) -> None:
    with place.start([*RALPH, "--command", "sleep 600", "--json", *options]) as runner:
        if not any(json.loads(line)["type"] == "agent_started" for line in runner.stdout or ()):
            raise SystemExit("the run that was to be killed started no agent")
        runner.kill()


def recovery(place: World, *options: str) -> Cost:
    kill_during_an_attempt(place, *options)
    return per_task(place, 1, *options)


def of_backlogs(count: int, seed: int) -> Costs:
    costs = {}
    for name, (file, write) in FORMATS.items():
        listings, runs = [], []
        with world() as place:
            for shape in SHAPES:
                place.git("rm", "-r", "--quiet", "--ignore-unmatch", "made")
                place.commit({file: write(draw_tasks(count, shape, seed))})
                listings.append(cheapest(place, "tasks"))
                runs.append(per_task(place, 3))
        costs[f"`tasks`, {name}"] = max(listings, key=lambda cost: cost.cpu_seconds)
        costs[f"A task, {name}"] = max(runs, key=lambda cost: cost.cpu_seconds)
    with world() as place:
        place.commit({"tasks.yaml": as_yaml(draw_tasks(count, "graph", seed))})
        for command in ("tasks --json", "tasks --graph", "--dry-run", "doctor", "plugins"):
            costs[f"`{command}`"] = cheapest(place, *command.split())
        costs["Recovery and a task"] = recovery(place)
        for command in ("status", "status --json"):
            costs[f"`{command}`"] = cheapest(place, *command.split())
        costs.update(of_views(place))
    return costs


def of_files(count: int, seed: int) -> Costs:
    with world(count) as place:
        costs = {"`init`": once(place, "init")}
        place.git("clean", "-fdx")
        place.commit({"tasks.yaml": as_yaml(draw_tasks(100, "flat", seed))})
        for command in ("doctor", "--dry-run"):
            costs[f"`{command}`"] = cheapest(place, command)
        costs["A task"] = per_task(place, 10)
        costs["A task with a check"] = per_task(place, 10, "--check", "true")
        costs["Recovery and a task"] = recovery(place)
        costs["A task in a new worktree"] = per_task(place, 1, "--worktree")
        time.sleep(1.1)  # Git reads again every file that is as new as its index.
        costs["A task in that worktree"] = per_task(place, 10, "--worktree")
        costs["Recovery and a task there"] = recovery(place, "--worktree")
    with world() as place:
        place.commit({"tasks.yaml": yaml_backlog(titles([0]))})
        script = (f"mkdir -p new/__pycache__; cd new; for n in $(seq {count // 2}); do echo >$n.py; "
                  "echo >__pycache__/$n.pyc; done; echo 'RALPH: DONE'")
        (place.root / "agent.sh").write_text(script)
        costs["A task that makes them, half as litter"] = once(place, "--command", f"sh {place.root}/agent.sh")
    return costs


def of_slots(count: int, seed: int) -> Costs:
    options = ["--worktree", "--max-parallel", str(count), "--parallel"]
    with world() as place:
        place.commit({"tasks.yaml": as_yaml(draw_tasks(200, "flat", seed))})
        return {"A task": per_task(place, 64, *options),
                "A task with a check": per_task(place, 64, *options, "--check", "true")}


def lengthen_journal(journal: Path, model: Path, megabytes: int) -> None:
    """Puts tasks that have landed before the journal's own. Each has the events of `model` and tool calls: 10 kB."""
    start, listing, *rest = map(json.loads, journal.read_text().splitlines())
    events = [event for event in map(json.loads, model.read_text().splitlines()) if "task" in event]
    events[3:3] = [{"type": "tool_called", "time": start["time"], "kind": "read", "name": "Read",
                    "subject": "src/billing/invoices/render_statement.c"}] * 60
    ids = [f"old-{n}" for n in range(megabytes * 100)]
    listing["tasks"] += [{"id": name, "title": f"Task {name}", "state": "open", "depends_on": []} for name in ids]
    block = "".join(json.dumps({**event, "task": "@"}, separators=(",", ":")) + "\n" for event in events)
    with journal.open("w") as file:
        file.writelines(json.dumps(event) + "\n" for event in (start, listing))
        file.writelines(block.replace('"@"', f'"{name}"') for name in ids)
        file.writelines(json.dumps(event) + "\n" for event in rest)


def of_journal(megabytes: int, _seed: int) -> Costs:
    with world() as place:
        place.commit({"tasks.yaml": yaml_backlog(titles([0] * 3))})
        per_task(place, 1)
        model = latest_journal(place)
        kill_during_an_attempt(place)
        lengthen_journal(latest_journal(place), model, megabytes)
        costs = {f"`{command}`": cheapest(place, *command.split()) for command in ("status", "status --json", "logs")}
        costs["`logs TASK`"] = cheapest(place, "logs", "old-1")
        costs.update(of_views(place))
        costs["Recovery and a task"] = per_task(place, 1)
        return costs


def of_transcript(megabytes: int, _seed: int) -> Costs:
    with world() as place:
        names = titles([0], megabytes)
        place.commit({"tasks.yaml": yaml_backlog(names)})
        start = place.git("rev-parse", "HEAD").strip()
        runs = []
        for _ in range(3):  # The first pays for growing the kernel's cache.
            shutil.rmtree(place.project / ".git/ralph", ignore_errors=True)
            place.git("reset", "--hard", start)
            runs.append(once(place, "--claude"))
        costs = {"The run": min(runs, key=lambda cost: cost.seconds)}
        raw = next(latest_journal(place).parent.glob("logs/*.raw"))
        raw.replace(raw.with_suffix(".log"))  # As if all of it were the agent's words.
        costs["`logs TASK`"] = once(place, "logs", names[0])
        costs["`status`"] = cheapest(place, "status")
        return costs | of_views(place, f"api/log?task={names[0]}&step=0")


def compare(unit: str, sizes: Sequence[int], measure: Callable[[int, int], Costs], seed: int) -> None:
    columns = [measure(size, seed) for size in sizes]
    rows = [[what, *(f"{column[what].seconds * 1000:,.0f} ms, {column[what].megabytes:.0f} MB" for column in columns),
             f"{columns[-1][what].cpu_seconds / columns[-2][what].cpu_seconds:.1f}"] for what in columns[0]]
    print_table([unit, *(f"{size:,}" for size in sizes), f"CPU for {sizes[-1] // sizes[-2]} times the input"], rows)


DIMENSIONS: dict[str, tuple[Sequence[int], Callable[[int, int], Costs]]] = {
    "Tasks": ((10, 1000, 10_000), of_backlogs), "Files": ((100, 2000, 20_000), of_files), "Slots": ((1, 16), of_slots),
    "Journal, MB": ((10, 100), of_journal), "Transcript, MB": ((100, 1000), of_transcript)}


def scaling(seed: int) -> None:
    for unit, (sizes, measure) in DIMENSIONS.items():
        compare(unit, sizes, measure, seed)
    with world() as place:
        place.commit({"tasks.yaml": as_yaml(draw_tasks(10_000, "graph", seed))})
        shares = ", ".join(f"{name} {share:.2%}" for name, share in idle_shares(place).items())
        print(f"Of a core, while nothing happens to 10,000 tasks: {shares}.")
