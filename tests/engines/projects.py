"""Projects as people have them, each with a backlog and the work that the scripted model does for it."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from trial import BUILD

NPM_PACKAGES = BUILD / "npm-project"


@dataclass(frozen=True)
class Story:
    title: str
    files: dict[str, str]
    command: str = "true"  # What the agent runs once it has written them.
    slip: tuple[str, str] = ("", "")  # A text in the files, and the mistake that the first attempt has in its place.
    complaint: str = ""  # What a check then says.
    also_changes: tuple[str, ...] = ()
    after: str = ""  # The id of a story that it depends on.


NPM_MANIFEST = {
    "name": "timer", "version": "1.0.0", "private": True, "type": "module",
    "scripts": {"lint": "eslint .", "test": "node --test"},
    "dependencies": {"ms": "2.1.3"}, "devDependencies": {"eslint": "9.17.0"}}
ADDED_PACKAGE = "bytes@3.1.2"


def npm_in(folder: Path, *arguments: str) -> str:
    npm = shutil.which("npm") or sys.exit("npm is needed to fetch the projects' packages (sudo apt install npm)")
    return subprocess.check_output([npm, *arguments, "--ignore-scripts", "--no-audit", "--loglevel=error",
                                    "--cache", str(NPM_PACKAGES / "cache")], cwd=folder, encoding="utf-8")


def fetch_npm_packages() -> None:
    """Fills a cache, as the trials have no network. Writes the lock files before and after a story adds a package."""
    own = BUILD.parent / "plugins" / "browser"
    wanted = json.dumps([NPM_MANIFEST, ADDED_PACKAGE, (own / "package-lock.json").read_text()])
    stamp = NPM_PACKAGES / "fetched.json"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    shutil.rmtree(NPM_PACKAGES, ignore_errors=True)
    stages: dict[str, list[str]] = {"before": [], "after": [ADDED_PACKAGE]}
    for name, packages in stages.items():
        (NPM_PACKAGES / name).mkdir(parents=True)
        (NPM_PACKAGES / name / "package.json").write_text(json.dumps(NPM_MANIFEST, indent=2) + "\n")
        npm_in(NPM_PACKAGES / name, "install", "--omit-lockfile-registry-resolved=false", *packages)
    shutil.copytree(own, NPM_PACKAGES / "own", ignore=shutil.ignore_patterns("node_modules"))
    npm_in(NPM_PACKAGES / "own", "ci", "--omit=dev")
    # The cache knows each package by its address.
    registry = npm_in(NPM_PACKAGES, "config", "get", "registry").strip()
    (NPM_PACKAGES / "npmrc").write_text(f"registry={registry}\noffline=true\naudit=false\nupdate-notifier=false\n")
    stamp.write_text(wanted)


def javascript_function(name: str, imports: str, body: str, argument: str, result: str) -> dict[str, str]:
    return {f"src/{name}.js": f"{imports}\n\nexport const {name} = (value) => {body};\n",
            f"test/{name}.test.js": 'import assert from "node:assert";\nimport test from "node:test";\n'
                                    f'import {{ {name} }} from "../src/{name}.js";\n\n'
                                    f'test("{name}", () => assert.equal({name}({argument}), {result}));\n'}


NPM_PROJECT = {
    ".gitignore": "node_modules/\n",
    "eslint.config.js": 'export default [{ rules: { "no-var": "error" } }];\n',
    **javascript_function("parse", 'import ms from "ms";', "ms(value)", '"2s"', "2000")}

NPM_STORIES = [
    Story("Show sizes", javascript_function("size", 'import bytes from "bytes";', "bytes(value)", "1024", '"1KB"'),
          f"cp '{NPM_PACKAGES}'/after/package*.json . && npm install && npm test",
          also_changes=("package.json", "package-lock.json")),
    Story("Show times", javascript_function("show", 'import ms from "ms";', "ms(value)", "60000", '"1m"'),
          slip=("export const", "export var"), complaint="Unexpected var"),
    Story("Count seconds", javascript_function("seconds", 'import ms from "ms";', "ms(value) / 1000", '"1m"', "60"),
          slip=("/ 1000", "/ 100"), complaint="600 == 60"),
    Story("Show rates",
          javascript_function("rate", 'import { size } from "./size.js";', 'size(value) + "/s"', "2048", '"2KB/s"'),
          "npm run lint && npm test", after="US-1")]


def cpp_function(name: str, body: str, expectation: str) -> dict[str, str]:
    return {f"src/{name}.cpp": f"int {name}(int value) {{ return {body}; }}\n",
            f"tests/{name}_test.cpp": f"int {name}(int value);\nint main() {{ return {expectation} ? 0 : 1; }}\n"}


CMAKE_PROJECT = {
    ".gitignore": "/build/\n",
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(numbers CXX)
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(numbers ${sources})
enable_testing()
add_subdirectory(tests EXCLUDE_FROM_ALL)
""",
    "tests/CMakeLists.txt": """add_custom_target(tests)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} numbers)
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name})
endforeach()
""",
    **cpp_function("twice", "2 * value", "twice(3) == 6")}

CMAKE_STORIES = [
    Story("Square numbers", cpp_function("square", "value * value", "square(3) == 9"),
          "cmake -B build && cmake --build build --target tests && ctest --test-dir build"),
    Story("Halve numbers", cpp_function("half", "value / 2", "half(8) == 4"),
          slip=("value / 2", "valeu / 2"), complaint="valeu"),
    Story("Negate numbers", cpp_function("negate", "-value", "negate(8) == -8"),
          slip=("-value", "value"), complaint="negate_test (Failed)")]

OWN_STORIES = [
    Story("Add a glossary", {"docs/glossary.md": "# Glossary\n\nA slot is where one agent works.\n"}),
    Story("Test that a port has no sign", {"tests/unit/http/sign_test.cpp": """#include <gtest/gtest.h>

#include "http/url.hpp"

TEST(Address, APortHasNoSign) { EXPECT_FALSE(ralph::http::Url::parse("http://localhost:-1/")); }
"""})]
