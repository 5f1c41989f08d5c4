"""A loopback server that behaves as GitHub's API does on the wire: tokens, pages, ETags, limits and faults."""

import contextlib
import hashlib
import json
import os
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

Json = dict[str, Any]


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    body: Any
    status: int = 0

    @property
    def line(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def writes(self) -> bool:
        if self.path.endswith("/graphql"):
            return str(self.body["query"]).startswith("mutation")
        return self.method != "GET"


@dataclass
class Response:
    status: int
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)


HANG_UP = Response(0)


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return Response(status, {"message": message}, headers or {})


@dataclass
class Fault:
    pattern: str
    response: Response
    times: int
    takes_effect: bool


class Server:
    def __init__(self, answer: Callable[[Request], Response]) -> None:
        self.requests: list[Request] = []
        self.changed = threading.Condition()
        self._answer = answer
        self._faults: list[Fault] = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), handler_for(self))
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        self._http.shutdown()
        self._http.server_close()
        if log := os.environ.get("RALPH_REQUEST_LOG"):
            with open(log, "a") as file:
                file.writelines(json.dumps(vars(each)) + "\n" for each in self.requests
                                if "authorization" in each.headers)

    def fail(self, pattern: str, response: Response, times: int = 1, takes_effect: bool = False) -> None:
        """Answers so to the next requests whose method and path match."""
        self._faults.append(Fault(pattern, response, times, takes_effect))

    def recover(self) -> None:
        self._faults.clear()

    def seen(self, pattern: str) -> list[Request]:
        return [request for request in self.requests if re.search(pattern, request.line)]

    def respond(self, request: Request) -> Response:
        with self.changed:
            fault = next((each for each in self._faults if each.times and re.search(each.pattern, request.line)), None)
            if fault is None:
                response = conditional(request, self._answer(request))
            else:
                fault.times -= 1
                response = fault.response
                if fault.takes_effect:
                    self._answer(request)
            request.status = response.status
            self.requests.append(request)
            self.changed.notify_all()
            return response

    def page(self, request: Request, items: list[Json], key: str = "") -> Response:
        size, number = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
        shown = items[(number - 1) * size:number * size]
        links = {"prev": number - 1} if number > 1 else {}
        if number * size < len(items):
            links |= {"next": number + 1, "last": -(-len(items) // size)}
        link = ", ".join(f'<{self.url}{request.path}?{urlencode({**request.query, "page": to})}>; rel="{name}"'
                         for name, to in links.items())
        return Response(200, {"total_count": len(items), key: shown} if key else shown, {"Link": link} if link else {})


def conditional(request: Request, response: Response) -> Response:
    if request.method != "GET" or response.status != 200:
        return response
    tag = f'W/"{hashlib.sha256(json.dumps(response.body).encode()).hexdigest()}"'
    if request.headers.get("if-none-match") == tag:
        return Response(304)
    return Response(200, response.body, {**response.headers, "ETag": tag})


def handler_for(server: Server) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with contextlib.suppress(ConnectionError):  # Some tests kill the client.
                super().handle()

        def serve(self) -> None:
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            address = urlsplit(self.path)
            headers = {name.lower(): value for name, value in self.headers.items()}
            response = server.respond(Request(self.command, unquote(address.path), dict(parse_qsl(address.query)),
                                              headers, json.loads(sent) if sent else None))
            if response is HANG_UP:
                self.close_connection = True
                return
            body = response.body
            data = b"" if body is None else (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(response.status)
            for name, value in {**response.headers, "Content-Length": str(len(data))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

        def log_message(self, format: str, *args: Any) -> None:
            pass

    return Handler
