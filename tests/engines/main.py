#!/usr/bin/env python3
"""Has build/bin/ralph work with the real agents, which it installs into build/engines, and a scripted model."""

import argparse
import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from agents import AGENTS, Agent
from scenarios import SCENARIOS
from trial import INSTALLED, PROGRAMS, RALPH, SYSTEM_PATH, Trial, TrialFailed

ISOLATE = ["unshare", "--map-root-user", "--net"]


def install() -> None:
    wanted = Path(__file__).with_name("package.json").read_text()
    stamp = INSTALLED / "installed.json"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    npm = shutil.which("npm") or sys.exit("npm is needed to install the agents (sudo apt install npm)")
    print(f"Installing the agents from npm into {INSTALLED} (about 2 GB)", flush=True)
    INSTALLED.mkdir(parents=True, exist_ok=True)
    (INSTALLED / "package.json").write_text(wanted)
    for command in (["install", "--ignore-scripts", "--no-package-lock"], ["rebuild", "node"]):
        subprocess.run([npm, *command, "--loglevel=error"], cwd=INSTALLED, check=True)
    # These scripts may start the agent, so they too get nothing of the user's.
    with tempfile.TemporaryDirectory() as home:
        subprocess.run([npm, "rebuild", "--offline", "--loglevel=error", "@anthropic-ai/claude-code", "opencode-ai"],
                       cwd=INSTALLED, env={"HOME": home, "PATH": f"{PROGRAMS}:{SYSTEM_PATH}"}, check=True)
    stamp.write_text(wanted)


def isolate() -> None:
    """Starts again in a network namespace, where that is permitted."""
    if shutil.which(ISOLATE[0]) and subprocess.run([*ISOLATE, "true"], capture_output=True).returncode == 0:
        os.execvp(ISOLATE[0], [*ISOLATE, sys.executable, "-B", *sys.argv, "--isolated"])
    print("Network namespaces are not permitted here, so the agents are not cut off from the network.", flush=True)


def bring_up_loopback() -> None:
    set_interface_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_interface_flags, struct.pack("16sH22x", b"lo", up))


def passes(agent: Agent, scenario: str, isolated: bool) -> bool:
    trial = Trial(agent, isolated)
    started = time.monotonic()
    try:
        SCENARIOS[scenario].play(trial)
    except (TrialFailed, subprocess.CalledProcessError) as failure:
        print(f"FAILED  {agent.engine} {scenario}: {failure}\n{trial.output}\nIts files are in {trial.root}",
              flush=True)
        return False
    print(f"ok      {agent.engine} {scenario} ({time.monotonic() - started:.0f} s)", flush=True)
    trial.remove()
    return True


def main() -> int:
    parser = argparse.ArgumentParser("tests/engines/run", description=__doc__)
    parser.add_argument("engines", nargs="*", metavar="ENGINE", help=f"any of {', '.join(AGENTS)} (default: all)")
    parser.add_argument("--scenario", action="append", choices=SCENARIOS,
                        help="may be repeated (default: all but those in a clone of this repository)")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.engines) - set(AGENTS):
        parser.error(f"no trial for {', '.join(sorted(unknown))}; choose from {', '.join(AGENTS)}")
    if not RALPH.exists():
        parser.error(f"{RALPH} is missing; run ./dev build")
    chosen = options.scenario or [name for name, scenario in SCENARIOS.items() if not scenario.only_by_name]
    trials = [(AGENTS[engine], name) for engine in options.engines or AGENTS
              for name in chosen if SCENARIOS[name].suits(AGENTS[engine])]
    if options.isolated:
        bring_up_loopback()
    else:
        install()
        for _, name in trials:
            SCENARIOS[name].fetch()
        isolate()
    results = [passes(agent, name, options.isolated) for agent, name in trials]
    print(f"{sum(results)} of {len(results)} passed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
