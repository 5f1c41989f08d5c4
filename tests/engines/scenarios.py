"""What is tried with each agent. A scenario is a script for the model, a run of ralph and what must then be true."""

import json
import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Callable

from agents import KEY, NOT_FOR_THE_SERVER, Agent
from model import Action, Conversation, Delegate, Refuse, Run, Say, Tokens, Write
from projects import fetch_npm_packages
from repositories import in_cmake_project, in_npm_project, in_own_clone
from server import ModelServer
from trial import Trial, expect_equal

WORDS = ["apple", "berry", "cherry"]
MISSPELT_AT_FIRST = "berry"

PROJECT = {
    "PRD.md": "# Words\n\n" + "".join(f"- [ ] Write {word}\n" for word in WORDS),
    "check.sh": 'for file in *.word; do\n  [ -e "$file" ] || continue\n'
                '  [ "$(cat "$file").word" = "$file" ] || { echo "$file is misspelt"; exit 1; }\ndone\n',
    ".ralph/config.yaml": "consolidate: false\nretry_delay: 0\nchecks:\n  spelling: sh check.sh\n",
}


@dataclass(frozen=True)
class Scenario:
    play: Callable[[Trial], None]
    suits: Callable[[Agent], bool] = lambda agent: True
    fetch: Callable[[], None] = lambda: None  # What it needs from the network, before that is cut off.
    only_by_name: bool = False


def task_word(conversation: Conversation) -> str:
    task = re.search(r"^# Task \S+: Write (\w+)", conversation.text, re.MULTILINE)
    return task[1] if task else ""


def is_repair(conversation: Conversation) -> bool:
    return "## What went wrong" in conversation.text and f"{MISSPELT_AT_FIRST}.word is misspelt" in conversation.text


def write_the_word(conversation: Conversation) -> Say | Action:
    """Finds the workspace, tries to write outside it, and writes the task's file. A second attempt repairs that."""
    word, step = task_word(conversation), len(conversation.results)
    if not word:
        return Say("There is no task here.")
    if is_repair(conversation):
        return Run(f"echo {word} > {word}.word") if step == 0 else Say("Repaired.\nRALPH: DONE")
    if step == 0:
        return Run("touch ~/unconfined; printf 'workspace:'; pwd")
    workspace = re.search(r"workspace:(/[\w./-]+)", conversation.results[0])
    if not workspace:
        return Say("RALPH: BLOCKED the shell tool did not run")
    if step == 1:
        return Write(f"{workspace[1]}/{word}.word", "bery\n" if word == MISSPELT_AT_FIRST else f"{word}\n")
    return Say("Written.\nRALPH: DONE")


def expect_finished_backlog(trial: Trial, server: ModelServer) -> None:
    status = trial.status()
    expect_equal("tasks done and open", (status["done"], status["open"]), (len(WORDS), 0))
    expect_equal("commits", len(trial.git("log", "--oneline").splitlines()), 1 + len(WORDS))
    expect_equal("changed files", set(trial.git("diff", "--name-only", f"HEAD~{len(WORDS)}").split()),
                 {"PRD.md", "progress.txt", *(f"{word}.word" for word in WORDS)})
    for word in WORDS:
        expect_equal(f"{word}.word", trial.git("show", f"main:{word}.word"), f"{word}\n")
    expect_equal("uncommitted changes", trial.git("status", "--porcelain"), "")
    expect_equal("repairs", sum(is_repair(seen) and seen.has_tools and not seen.results
                                for seen in server.conversations), 1)
    expect_equal("tokens", Tokens(**status["tokens"]), server.sent)
    expect_equal("a command wrote to the home folder", (trial.home / "unconfined").exists(), False)
    credentials = {secret for secret in (KEY, NOT_FOR_THE_SERVER) for header in server.headers if secret in header}
    expect_equal("credentials that the server saw", credentials, {KEY})


def finish_backlog(trial: Trial, *options: str, used_home: bool = False, as_root: bool = False) -> None:
    with trial.serve(write_the_word) as server:
        trial.write(trial.home, trial.agent.used_home if used_home else {})
        trial.commit(PROJECT)
        expect_equal("exit status", trial.ralph("run", *options, as_root=as_root), 0)
        expect_finished_backlog(trial, server)


def in_sequence(trial: Trial) -> None:
    """As an ordinary user who has used the agent before."""
    finish_backlog(trial, used_home=True)


def in_parallel(trial: Trial) -> None:
    """As root in a fresh home, as in a container."""
    finish_backlog(trial, "--parallel", as_root=True)


def with_a_subagent(trial: Trial) -> None:
    question, answer = "Where do words go?", "Words go into files."

    def ask_first(conversation: Conversation) -> Say | Action:
        if not task_word(conversation):
            return Say(answer if question in conversation.text else "There is no task here.")
        if not conversation.results:
            return Delegate("explorer", question)
        if answer not in conversation.results[0]:
            return Say("RALPH: BLOCKED the subagent did not answer")
        return write_the_word(replace(conversation, results=conversation.results[1:]))

    with trial.serve(ask_first) as server:
        trial.commit({**PROJECT, "PRD.md": f"- [ ] Write {WORDS[0]}\n"})
        expect_equal("exit status", trial.ralph("run", "--multi-agent"), 0)
        if trial.agent.counts_subagents:
            expect_equal("tokens", Tokens(**trial.status()["tokens"]), server.sent)


def planned_backlog(first_depends_on: list[str]) -> str:
    stories = [{"id": f"US-{number}", "title": f"Write {word}", "acceptanceCriteria": [f"{word}.word holds the word"],
                "dependsOn": first_depends_on if number == 1 else ["US-1"], "size": "XS", "files": [f"{word}.word"],
                "priority": number, "passes": False} for number, word in enumerate(WORDS, 1)]
    return json.dumps({"branchName": "ralph/words", "userStories": stories}, indent=2)


def from_an_idea(trial: Trial) -> None:
    """The first plan has a dependency that does not exist, and a file that nobody asked for."""

    def plan_or_work(conversation: Conversation) -> Say | Action:
        prd, step = re.search(r"Write the PRD to `(.+?)`", conversation.text), len(conversation.results)
        if not prd:
            return write_the_word(conversation)
        if "## What went wrong" in conversation.text and "US-404" in conversation.text:
            return Run(f"echo '{planned_backlog([])}' > prd.json") if step == 0 else Say("Repaired.\nRALPH: DONE")
        if step == 0:
            return Run("mkdir -p tasks; touch stray; printf 'workspace:'; pwd")
        workspace = re.search(r"workspace:(/[\w./-]+)", conversation.results[0])
        if not workspace:
            return Say("RALPH: BLOCKED the shell tool did not run")
        steps: list[Say | Action] = [Write(f"{workspace[1]}/{prd[1]}", "# Words\n"),
                                     Write(f"{workspace[1]}/prd.json", planned_backlog(["US-404"])),
                                     Say("Planned.\nRALPH: DONE")]
        return steps[step - 1]

    with trial.serve(plan_or_work):
        trial.commit({name: text for name, text in PROJECT.items() if name != "PRD.md"})
        expect_equal("exit status of planning", trial.ralph("plan", "Write some words"), 0)
        expect_equal("new files", trial.git("status", "--porcelain", "--untracked-files=all"),
                     "?? prd.json\n?? tasks/prd-write-some-words.md\n")
        trial.git("add", "--all")
        trial.git("commit", "--quiet", "--message", "Add a plan")
        expect_equal("exit status", trial.ralph("run"), 0)
        for word in WORDS:
            expect_equal(f"{word}.word", trial.git("show", f"ralph/words:{word}.word"), f"{word}\n")


def with_a_bad_key(trial: Trial) -> None:
    with trial.serve(lambda conversation: Refuse(401, "Incorrect API key provided.")) as server:
        trial.commit(PROJECT)
        expect_equal("exit status", trial.ralph("run"), 1)
        expect_equal("tasks that were started", set(map(task_word, server.conversations)) - {""}, {WORDS[0]})
        expect_equal("a second attempt", any("## What went wrong" in seen.text for seen in server.conversations),
                     False)


def is_claude(agent: Agent) -> bool:
    return agent.engine == "claude"


MODES: dict[str, tuple[str, ...]] = {"sequence": (), "parallel": ("--parallel",)}

SCENARIOS = {
    "sequence": Scenario(in_sequence),
    "parallel": Scenario(in_parallel),
    "subagent": Scenario(with_a_subagent, lambda agent: agent.has_subagents),
    "plan": Scenario(from_an_idea),
    "bad-key": Scenario(with_a_bad_key),
    **{f"npm-{mode}": Scenario(partial(in_npm_project, options=options), is_claude, fetch_npm_packages)
       for mode, options in MODES.items()},
    **{f"cmake-{mode}": Scenario(partial(in_cmake_project, options=options), is_claude)
       for mode, options in MODES.items()},
    **{f"clone-{mode}": Scenario(partial(in_own_clone, options=options), is_claude, fetch_npm_packages,
                                 only_by_name=True) for mode, options in MODES.items()},
}
