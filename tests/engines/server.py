"""A model server on loopback that answers from a script and counts the tokens that it reports."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Callable
from urllib.parse import urlsplit

from apis import BY_PATH_ENDING, Answer, Api, Json
from model import Action, Conversation, Refuse, Say, Script, Tokens, ToolCall


class ModelServer(ThreadingHTTPServer):
    def __init__(self, script: Script, tool_call: Callable[[Action], ToolCall]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.sent = Tokens()
        self.conversations: list[Conversation] = []
        self.headers: set[str] = set()
        self._script = script
        self._tool_call = tool_call
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def answer(self, api: Api, request: Json) -> Answer | Refuse:
        conversation = api.conversation(request)
        reply = self._script(conversation) if conversation.has_tools else Say("No comment.")
        with self._lock:
            self.conversations.append(conversation)
            if isinstance(reply, Refuse):
                return reply
            number = len(self.conversations)
            # No two counts are alike, so that a mix-up cannot give the right total.
            tokens = Tokens(1000 + number, 400 + 2 * number, 70 + number if api.counts_cache_writes else 0, 20 + number)
            self.sent += tokens
        content: Say | ToolCall = reply if isinstance(reply, Say) else self._tool_call(reply)
        return Answer(f"{number:04}", request.get("model", ""), content, tokens)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: ModelServer

    def do_POST(self) -> None:
        self.server.headers.update(self.headers.values())
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = urlsplit(self.path).path
        api = next((api for ending, api in BY_PATH_ENDING.items() if path.endswith(ending)), None)
        answer = self.server.answer(api, json.loads(body)) if api else Refuse(404, f"Nothing is served at {path}")
        if isinstance(answer, Refuse):
            error = {"type": "error", "error": {"code": answer.status, "message": answer.message}}
            self.send(answer.status, "application/json", json.dumps(error))
        elif api:
            self.send(200, "text/event-stream", "".join(api.stream(answer)))

    def send(self, status: int, content_type: str, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass
