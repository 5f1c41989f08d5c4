"""Backlogs of any length, in each format and with each kind of order."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

WORDS = ("account border cache draft export filter gauge header invoice journal keyboard label margin notice order "
         "profile query report session theme upload vendor widget zone").split()
SHAPES = ("flat", "chain", "graph", "groups")


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    details: str
    depends_on: Sequence[str]
    group: int | None


def draw_tasks(count: int, shape: str, seed: int) -> list[Task]:
    """A graph gives each task up to three dependencies, and groups have five tasks."""
    draw = random.Random(seed)
    tasks = []
    for n in range(count):
        needed = {"chain": range(max(n - 1, 0), n), "graph": draw.sample(range(n), min(n, draw.randrange(4)))}
        tasks.append(Task(f"US-{n + 1}", f"step-{n}-0ms-0mb " + " ".join(draw.choices(WORDS, k=3)),
                          " ".join(draw.choices(WORDS, k=draw.randrange(5, 25))).capitalize() + ".",
                          [f"US-{other + 1}" for other in needed.get(shape, ())],
                          n // 5 + 1 if shape == "groups" else None))
    return tasks


def fields_of(task: Task) -> dict[str, object]:
    fields = {"id": task.id, "title": task.title, "description": task.details, "dependsOn": task.depends_on,
              "parallel_group": task.group}
    return {**{key: value for key, value in fields.items() if value}, "passes": False}


def as_json(tasks: Sequence[Task]) -> str:
    return json.dumps({"userStories": [fields_of(task) for task in tasks]}, indent=2)


def as_yaml(tasks: Sequence[Task]) -> str:
    entries = ("\n    ".join(f"{key}: {json.dumps(value)}" for key, value in fields_of(task).items()) for task in tasks)
    return "tasks:\n" + "".join(f"  - {entry}\n" for entry in entries)


def as_markdown(tasks: Sequence[Task], entry: Callable[[Task], str]) -> str:
    phases = (f"## Phase {task.group}\n\n" if task.group and n % 5 == 0 else "" for n, task in enumerate(tasks))
    return "# Plan\n\n" + "".join(phase + entry(task) + "\n" for phase, task in zip(phases, tasks))


def as_checklist(tasks: Sequence[Task]) -> str:
    """Its tasks have no ids, and name each other by title."""
    title = {task.id: task.title for task in tasks}
    return as_markdown(tasks, lambda task: f"- [ ] {task.title}\n  {task.details}\n" + (
        f"  - Depends on: {', '.join(title[other] for other in task.depends_on)}\n" if task.depends_on else ""))


def as_stories(tasks: Sequence[Task]) -> str:
    return as_markdown(tasks, lambda task: f"### {task.id}: {task.title}\n{task.details}\n\n" + (
        f"**Depends on:** {', '.join(task.depends_on)}\n\n" if task.depends_on else "")
        + "**Acceptance Criteria:**\n- [ ] It works\n- [ ] It is tested\n")


FORMATS: dict[str, tuple[str, Callable[[Sequence[Task]], str]]] = {
    "checklist": ("TODO.md", as_checklist), "stories": ("PRD.md", as_stories),
    "JSON": ("prd.json", as_json), "YAML": ("tasks.yaml", as_yaml)}
