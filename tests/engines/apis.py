"""The four model APIs that the agents speak, as far as they need them."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Iterator, Union

from model import Conversation, Say, Tokens, ToolCall

Json = dict[str, Any]

REASONING_TOKENS = 5  # Part of every answer's output. The APIs disagree on where it is counted.


@dataclass(frozen=True)
class Answer:
    id: str
    model: str
    content: Union[Say, ToolCall]
    tokens: Tokens


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def halves(text: str) -> list[str]:
    """Splits inside the last line, where an agent's closing words are."""
    return [text[:-3], text[-3:]]


def event(data: Json) -> str:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


class Api(ABC):
    counts_cache_writes = False

    def conversation(self, request: Json) -> Conversation:
        results = ["\n".join(strings_in(result)) for result in self.tool_results(request)]
        return Conversation("\n".join(strings_in(request)), results, self.has_tools(request))

    def has_tools(self, request: Json) -> bool:
        return bool(request.get("tools"))

    @abstractmethod
    def tool_results(self, request: Json) -> list[object]:
        pass

    @abstractmethod
    def stream(self, answer: Answer) -> Iterator[str]:
        """The answer as server-sent events."""


class AnthropicMessages(Api):
    counts_cache_writes = True

    def tool_results(self, request: Json) -> list[object]:
        contents = [message["content"] for message in request["messages"] if isinstance(message["content"], list)]
        return [block for content in contents for block in content if block["type"] == "tool_result"]

    def stream(self, answer: Answer) -> Iterator[str]:
        content, tokens = answer.content, answer.tokens
        block: Json
        if isinstance(content, Say):
            block, stop = {"type": "text", "text": ""}, "end_turn"
            deltas = [{"type": "text_delta", "text": half} for half in halves(content.text)]
        else:
            block = {"type": "tool_use", "id": f"toolu_{answer.id}", "name": content.name, "input": {}}
            deltas, stop = [{"type": "input_json_delta", "partial_json": json.dumps(content.arguments)}], "tool_use"
        usage = {"input_tokens": tokens.input, "cache_read_input_tokens": tokens.cache_read,
                 "cache_creation_input_tokens": tokens.cache_write, "output_tokens": 1}
        yield event({"type": "message_start", "message": {
            "id": f"msg_{answer.id}", "type": "message", "role": "assistant", "model": answer.model, "content": [],
            "usage": usage}})
        yield event({"type": "content_block_start", "index": 0, "content_block": block})
        for delta in deltas:
            yield event({"type": "content_block_delta", "index": 0, "delta": delta})
        yield event({"type": "content_block_stop", "index": 0})
        yield event({"type": "message_delta", "delta": {"stop_reason": stop},
                     "usage": {"output_tokens": tokens.output}})
        yield event({"type": "message_stop"})


class OpenAiResponses(Api):
    """In Codex's "code mode", where the one tool runs JavaScript that calls the others."""

    counts_cache_writes = True

    def has_tools(self, request: Json) -> bool:
        return super().has_tools(request) or any(item.get("type") == "additional_tools" for item in request["input"])

    def tool_results(self, request: Json) -> list[object]:
        return [item for item in request["input"] if item.get("type", "").endswith("call_output")]

    def stream(self, answer: Answer) -> Iterator[str]:
        content, tokens = answer.content, answer.tokens
        item: Json
        if isinstance(content, Say):
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": content.text}]}
        else:
            item = {"type": "custom_tool_call", "call_id": f"call_{answer.id}", "name": content.name,
                    "input": content.arguments["code"]}
        usage = {"input_tokens": tokens.prompt, "output_tokens": tokens.output,
                 "total_tokens": tokens.prompt + tokens.output,
                 "input_tokens_details": {"cached_tokens": tokens.cache_read, "cache_write_tokens": tokens.cache_write},
                 "output_tokens_details": {"reasoning_tokens": REASONING_TOKENS}}
        yield event({"type": "response.created", "response": {"id": answer.id}})
        yield event({"type": "response.output_item.done", "item": item})
        yield event({"type": "response.completed", "response": {"id": answer.id, "usage": usage}})


class OpenAiChat(Api):
    def tool_results(self, request: Json) -> list[object]:
        return [message for message in request["messages"] if message["role"] == "tool"]

    def stream(self, answer: Answer) -> Iterator[str]:
        content, tokens = answer.content, answer.tokens
        chunk = {"id": answer.id, "object": "chat.completion.chunk", "created": 0, "model": answer.model}
        deltas: list[Json]
        if isinstance(content, Say):
            deltas, reason = [{"content": half} for half in halves(content.text)], "stop"
        else:
            function = {"name": content.name, "arguments": json.dumps(content.arguments)}
            call = {"index": 0, "id": f"call_{answer.id}", "type": "function", "function": function}
            deltas, reason = [{"tool_calls": [call]}], "tool_calls"
        for delta in deltas:
            yield event({**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]})
        yield event({**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
        yield event({**chunk, "choices": [], "usage": {
            "prompt_tokens": tokens.prompt, "completion_tokens": tokens.output,
            "total_tokens": tokens.prompt + tokens.output,
            "prompt_tokens_details": {"cached_tokens": tokens.cache_read},
            "completion_tokens_details": {"reasoning_tokens": REASONING_TOKENS}}})
        yield "data: [DONE]\n\n"


class Gemini(Api):
    def tool_results(self, request: Json) -> list[object]:
        return [part for content in request["contents"] for part in content["parts"] if "functionResponse" in part]

    def stream(self, answer: Answer) -> Iterator[str]:
        content, tokens = answer.content, answer.tokens
        parts: list[Json]
        if isinstance(content, Say):
            parts = [{"text": half} for half in halves(content.text)]
        else:
            parts = [{"functionCall": {"name": content.name, "args": content.arguments}}]
        for part in parts[:-1]:
            yield event({"candidates": [{"content": {"role": "model", "parts": [part]}}]})
        yield event({
            "candidates": [{"content": {"role": "model", "parts": parts[-1:]}, "finishReason": "STOP"}],
            "usageMetadata": {
                "promptTokenCount": tokens.prompt, "cachedContentTokenCount": tokens.cache_read,
                "candidatesTokenCount": tokens.output - REASONING_TOKENS, "thoughtsTokenCount": REASONING_TOKENS,
                "totalTokenCount": tokens.prompt + tokens.output}})


BY_PATH_ENDING: dict[str, Api] = {
    "/messages": AnthropicMessages(),
    "/responses": OpenAiResponses(),
    "/chat/completions": OpenAiChat(),
    ":streamGenerateContent": Gemini(),
}
