"""The parts of a chat completion that CorpusMap reads."""

from collections.abc import Mapping

import msgspec

Message = Mapping[str, object]


class Function(msgspec.Struct):
    name: str
    arguments: str = "{}"


class ToolCall(msgspec.Struct):
    function: Function
    id: str = ""


class ContentPart(msgspec.Struct):
    type: str = "text"
    text: str | None = None


class AssistantMessage(msgspec.Struct):
    content: str | list[ContentPart] | None = None
    refusal: str | None = None
    tool_calls: list[ToolCall] | None = None
    reasoning: object = None
    reasoning_content: object = None

    @property
    def text(self) -> str:
        """The content without the model's thinking."""
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type == "text")
        return self.content or ""


class Choice(msgspec.Struct):
    raw_message: Message = msgspec.field(name="message")
    finish_reason: str | None = None

    def __post_init__(self) -> None:
        self.message  # noqa: B018 (a malformed message fails as the reply is decoded)

    @property
    def message(self) -> AssistantMessage:
        return msgspec.convert(self.raw_message, AssistantMessage)

    @property
    def is_cut_off(self) -> bool:
        return self.finish_reason == "length"

    def echo(self) -> Message:
        """The message to send back in a tool turn, with every field that its provider added.

        Reasoning models reject a conversation that lacks their `reasoning_content` or signatures.
        """
        given = {name: each for name, each in self.raw_message.items() if each not in (None, [])}
        return {"role": "assistant", "content": None, **given}


class OutputDetails(msgspec.Struct):
    reasoning_tokens: int | None = None


class Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int | None = None
    completion_tokens_details: OutputDetails | None = None

    @property
    def output_tokens(self) -> int:
        """Some providers count the reasoning only in the total."""
        return max(self.completion_tokens, (self.total_tokens or 0) - self.prompt_tokens)


class Completion(msgspec.Struct):
    choices: list[Choice]
    usage: Usage | None = None

    def shows_reasoning(self) -> bool:
        message, usage = self.choices[0].message, self.usage or Usage()
        return bool(
            message.reasoning
            or message.reasoning_content
            or isinstance(message.content, list)
            or (usage.completion_tokens_details or OutputDetails()).reasoning_tokens
            or usage.output_tokens > usage.completion_tokens
        )
