"""What a scripted model sees and says, whichever API carries it."""

from dataclasses import astuple, dataclass
from typing import Callable, Union


@dataclass(frozen=True)
class Conversation:
    text: str  # Every string of the request: instructions, messages and descriptions of tools.
    results: list[str]  # What its tool calls have returned so far.
    has_tools: bool  # False for an agent's side requests, such as choosing a model or a title.


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Write:
    path: str
    content: str


@dataclass(frozen=True)
class Run:
    command: str


@dataclass(frozen=True)
class Delegate:
    subagent: str
    prompt: str


@dataclass(frozen=True)
class Refuse:
    status: int
    message: str


Action = Union[Write, Run, Delegate]
Script = Callable[[Conversation], Union[Say, Action, Refuse]]


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict[str, object]


@dataclass(frozen=True)
class Tokens:
    """As ralph counts them: the four do not overlap."""

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other))))

    @property
    def prompt(self) -> int:
        return self.input + self.cache_read + self.cache_write
