"""Backlogs in real projects, with their real tools and no settings beyond what `ralph init` writes."""

import json
import re
import shutil

from model import Action, Conversation, Run, Say, Script, Write
from projects import CMAKE_PROJECT, CMAKE_STORIES, NPM_PACKAGES, NPM_PROJECT, NPM_STORIES, OWN_STORIES, Story
from trial import BUILD, Trial, TrialFailed, expect_equal

NOTE = "Each function has a file of its own."
Step = Say | Action


def steps_for(story: Story, workspace: str, is_repair: bool) -> list[Step]:
    if is_repair:
        wrong = [name for name, text in story.files.items() if story.slip[0] in text]
        return [*(Run(f"cat > {name} <<'END'\n{story.files[name]}END") for name in wrong), Say("RALPH: DONE")]
    return [*(Write(f"{workspace}/{name}", text.replace(*story.slip)) for name, text in story.files.items()),
            Run(f"{story.command} && printf 'it %s' worked")]


def do_stories(stories: list[Story], note: str) -> Script:
    """A story with a slip is repaired only if the prompt has the check's complaint."""

    def next_step(conversation: Conversation) -> Step:
        results = conversation.results
        if "A backlog has just been finished" in conversation.text and NOTE in conversation.text:
            return Say("RALPH: DONE") if results else Run(f"echo '{NOTE}' > AGENTS.md")
        task = re.search(r"^# Task US-(\d+):", conversation.text, re.MULTILINE)
        if not task:
            return Say("There is no task here.")
        if not results:
            return Run("touch ~/unconfined; printf 'workspace:'; pwd")
        story, workspace = stories[int(task[1]) - 1], re.search(r"workspace:(/[\w./-]+)", results[0])
        problem = conversation.text.partition("## What went wrong")[2]
        if not workspace or (problem and not (story.complaint and story.complaint in problem)):
            return Say("RALPH: BLOCKED this was not expected")
        steps = steps_for(story, workspace[1], bool(problem))
        if len(results) <= len(steps):
            return steps[len(results) - 1]
        return Say(f"{note}RALPH: DONE" if "it worked" in results[-1] else "RALPH: BLOCKED my command failed")

    return next_step


def backlog_of(stories: list[Story]) -> str:
    return json.dumps({"userStories": [
        {"id": f"US-{number}", "title": story.title, "dependsOn": [story.after] if story.after else [], "passes": False}
        for number, story in enumerate(stories, 1)]}, indent=2)


def expect_checked_landings(trial: Trial, stories: list[Story], checks: set[str]) -> None:
    events = trial.events()
    for number, story in enumerate(stories, 1):
        ended = [event for event in events if event["type"] == "check_ended" and event["task"] == f"US-{number}"]
        expect_equal(f"checks that US-{number} passed",
                     {event["name"] for event in ended if event["result"] == "passed"} & checks, checks)
        for name, text in story.files.items():
            expect_equal(name, trial.git("show", f"HEAD:{name}"), text)
    expect_equal("warnings", [event for event in events if event["type"] == "notice" and event["warning"]], [])


def finish_stories(trial: Trial, stories: list[Story], checks: set[str], options: tuple[str, ...],
                   takes_notes: bool = True) -> None:
    start = trial.git("rev-parse", "HEAD").strip()
    with trial.serve(do_stories(stories, f"RALPH: NOTE {NOTE}\n" if takes_notes else "")):
        trial.run("ralph", "init")
        trial.write(trial.repository, {"prd.json": backlog_of(stories)})
        expect_equal("exit status of the doctor", trial.ralph("doctor"), 0)
        expect_equal("exit status", trial.ralph("run", *options), 0)
    expect_checked_landings(trial, stories, checks)
    expect_equal("changed files", set(trial.git("diff", "--name-only", start, "HEAD").split()),
                 {"prd.json", "progress.txt", *(["AGENTS.md"] if takes_notes else []),
                  *(name for story in stories for name in (*story.files, *story.also_changes))})
    expect_equal("commits", int(trial.git("rev-list", "--count", f"{start}..")), len(stories) + takes_notes)
    expect_equal("uncommitted files", trial.git("status", "--porcelain"), "?? .ralph/\n")
    expect_equal("branches", len(trial.git("branch").splitlines()), 1)
    expect_equal("a command wrote to the home folder", (trial.home / "unconfined").exists(), False)
    trial.run("ralph", "clean")
    expect_equal("worktrees after cleaning", len(trial.git("worktree", "list").splitlines()), 1)


def add_npm(trial: Trial) -> None:
    trial.add_programs("npm")
    shutil.copytree(NPM_PACKAGES / "cache", trial.home / ".npm")
    shutil.copy(NPM_PACKAGES / "npmrc", trial.home / ".npmrc")


def in_npm_project(trial: Trial, options: tuple[str, ...]) -> None:
    add_npm(trial)
    manifests = {name: (NPM_PACKAGES / "before" / name).read_text() for name in ("package.json", "package-lock.json")}
    trial.commit({**NPM_PROJECT, **manifests})
    trial.run("npm", "ci")
    finish_stories(trial, NPM_STORIES, {"lint", "test"}, options)


def in_cmake_project(trial: Trial, options: tuple[str, ...]) -> None:
    trial.commit(CMAKE_PROJECT)
    finish_stories(trial, CMAKE_STORIES, {"build", "test"}, options)
    if shutil.which("ccache", path=trial.environment["PATH"]) and not any(trial.home.glob(".cache/ccache/?/?/*")):
        raise TrialFailed("ccache stored nothing")


def in_own_clone(trial: Trial, options: tuple[str, ...]) -> None:
    """The checks build and test all of ralph. One compiler cache serves every trial."""
    add_npm(trial)
    trial.time_limit = 4 * 3600
    (BUILD / "ccache").mkdir(exist_ok=True)
    trial.environment.update({
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache", "CCACHE_DIR": str(BUILD / "ccache"), "CCACHE_NOHASHDIR": "1",
        "CCACHE_BASEDIR": str(trial.root), "CCACHE_SLOPPINESS": "pch_defines,time_macros", "CTEST_PARALLEL_LEVEL": "4"})
    trial.git("clone", "--quiet", str(BUILD.parent), ".")
    finish_stories(trial, OWN_STORIES, {"build", "test"}, options, takes_notes=False)
