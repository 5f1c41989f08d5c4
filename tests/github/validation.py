"""Runs this folder's tests, validates each request that they caused against GitHub's schemas, and tries the issue flow
on an independent emulator. Needs npm, and `cmake --build build --target all github_driver`."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from emulated import INSTALLED
from schemas import Schemas
from wire import Json

HERE = Path(__file__).resolve().parent
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
# In a network of its own that has only loopback.
ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def install() -> None:
    wanted = (HERE / "package.json").read_text()
    stamp = INSTALLED / "installed.json"
    if not stamp.exists() or stamp.read_text() != wanted:
        npm = shutil.which("npm") or sys.exit("npm is needed to install the schemas (sudo apt install npm)")
        print(f"Installing the schemas and the emulator from npm into {INSTALLED}", flush=True)
        INSTALLED.mkdir(parents=True, exist_ok=True)
        (INSTALLED / "package.json").write_text(wanted)
        for command in (["install", "--ignore-scripts", "--no-package-lock"], ["rebuild", "node"]):
            subprocess.run([npm, *command, "--loglevel=error"], cwd=INSTALLED, check=True)
        stamp.write_text(wanted)
    shutil.copy(HERE / "validate.mjs", INSTALLED)


def run_tests(modules: list[str]) -> tuple[bool, list[Json]]:
    """Returns whether they passed, and the requests that the stand-in received."""
    can_isolate = shutil.which("unshare", path=SYSTEM_PATH) and subprocess.run(
        [*ISOLATED, "true"], env={"PATH": SYSTEM_PATH}, capture_output=True).returncode == 0
    with tempfile.NamedTemporaryFile("r") as log:
        command = [*(ISOLATED if can_isolate else []), sys.executable, "-B", "-m", "unittest", *modules]
        done = subprocess.run(command, cwd=HERE, env={"PATH": SYSTEM_PATH, "RALPH_BUILD_DIR": str(INSTALLED.parent),
                                                      "RALPH_REQUEST_LOG": log.name})
        return done.returncode == 0, [json.loads(line) for line in log]


def wrong_requests(right: Json) -> list[Json]:
    """The validator must refuse each of these, or its silence means nothing."""
    issue = right | {"method": "PATCH", "path": "/repos/acme/shop/issues/1", "query": {}, "body": {"state": "closed"}}
    return [issue | {"body": {"state": "shut"}}, issue | {"body": {"state_reson": "completed"}},
            issue | {"query": {"perpage": "1"}}, issue | {"method": "PUT"},
            issue | {"path": "/graphql", "body": {"query": "query { viewer { logon } }", "variables": {}}}]


def main() -> int:
    install()
    passed, requests = run_tests(sys.argv[1:] or ["emulated", *sorted(file.stem for file in HERE.glob("test_*.py"))])
    if not requests:
        sys.exit("No request was recorded.")
    schemas = Schemas(INSTALLED)
    problems = schemas.problems(requests)
    summary = f"{len(requests)} requests to {len(schemas.operations)} operations: {len(problems)} problems"
    print(*problems, summary, sep="\n")
    if not all(schemas.problems([wrong]) for wrong in wrong_requests(requests[0])):
        sys.exit("The validator has let a wrong request pass.")
    return 0 if passed and not problems else 1


if __name__ == "__main__":
    sys.exit(main())
