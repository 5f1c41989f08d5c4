"""Checks recorded requests against GitHub's published descriptions of its two APIs."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

from wire import Json

# A schema (None for GraphQL), what it should accept, and where that comes from.
Value = tuple[Json | None, Any, str]


class Schemas:
    def __init__(self, installed: Path) -> None:
        self._installed = installed
        description = installed / "node_modules/@octokit/openapi/generated/api.github.com.json"
        self._api: Json = json.loads(description.read_bytes())
        # A route with fewer placeholders is the more exact match.
        routes: list[str] = list(self._api["paths"])
        self._routes = [(re.compile(re.sub(r"\{[^}]+\}", "[^/]+", route)), route)
                        for route in sorted(routes, key=lambda route: route.count("{"))]
        self.operations: set[str] = set()

    def problems(self, requests: list[Json]) -> list[str]:
        found: set[str] = set()
        values: set[str] = set()
        for request in requests:
            try:
                values.update(json.dumps(value) for value in self._values_to_validate(request))
            except LookupError as problem:
                found.add(str(problem))
        command = [self._installed / "node_modules/node/bin/node", self._installed / "validate.mjs"]
        report = subprocess.check_output(command, input="\n".join(values), env={"LANG": "C"}, text=True)
        return sorted(found | set(report.splitlines()))

    def _values_to_validate(self, request: Json) -> list[Value]:
        path, body = re.sub("^/api(/v3)?", "", request["path"]), request["body"]
        if missing := {"user-agent", "x-github-api-version", "accept"} - set(request["headers"]):
            raise LookupError(f"{path} lacks the headers {missing}")
        if path == "/graphql":
            self.operations.add(body["query"])
            if set(re.findall(r"\$(\w+):", body["query"])) != set(body["variables"]):
                raise LookupError(f"the variables do not match {body['query']}")
            return [(None, body["query"], body["query"])]
        method = request["method"].lower()
        route = next((route for pattern, route in self._routes
                      if pattern.fullmatch(path) and method in self._api["paths"][route]), None)
        if route is None:
            raise LookupError(f"there is no {method} {path}")
        where, operation = f"{method} {route}", self._api["paths"][route][method]
        self.operations.add(where)
        known = {each["name"]: each["schema"] for each in self._closed(operation.get("parameters", []))
                 if each["in"] == "query"}
        query = {name: int(value) if known.get(name, {}).get("type") == "integer" else value
                 for name, value in request["query"].items()}
        values: list[Value] = [(self._closed({"type": "object", "properties": known}), query, where)]
        if "requestBody" in operation:
            content = self._closed(operation["requestBody"])["content"]
            values.append((content["application/json"]["schema"], body, where))
        elif body is not None:
            raise LookupError(f"{where} takes no body")
        return values

    def _closed(self, node: Any) -> Any:
        """With references resolved and unknown keys forbidden, so that a misspelt optional key does not pass."""
        if isinstance(node, list):
            return [self._closed(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            _, _, kind, name = node["$ref"].split("/")
            return self._closed(self._api["components"][kind][name])
        closed = {key: self._closed(value) for key, value in node.items()
                  if key != "examples" and (key != "nullable" or "type" in node)}
        return closed | {"additionalProperties": False} if "properties" in node else closed
