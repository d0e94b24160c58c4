"""A request for a reply of a given shape. Documents' text is never part of the instructions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Generic, TypeVar

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from corpusmap_pipeline.models.llm.endpoint import Endpoint, Failed, Message, Usage, text_of

Shape = TypeVar("Shape")


@cache
def _environment() -> Environment:
    loader = PackageLoader("corpusmap_pipeline.templates", "prompts")
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True)


def instructions(name: str, **values: object) -> str:
    return _environment().get_template(f"{name}.jinja").render(values)


def schema_of(shape: type, choices: Mapping[str, Sequence[object]] = {}) -> dict[str, object]:
    """The closed form that strict structured output needs. `choices` limits fields, by name."""
    _, parts = msgspec.json.schema_components([shape])
    for part in parts.values():
        part["additionalProperties"] = False
        for name in choices.keys() & part["properties"].keys():
            part["properties"][name]["enum"] = list(choices[name])
    root: dict[str, object] = parts.pop(shape.__name__)
    return {**root, "$defs": parts} if parts else root


@dataclass(frozen=True)
class Request(Generic[Shape]):
    instructions: str
    material: object  # text as it is; anything else goes as JSON
    shape: type[Shape]
    docs: Sequence[int] = ()  # the documents that it draws on
    choices: Mapping[str, Sequence[object]] = field(default_factory=dict)

    @cached_property
    def messages(self) -> list[Message]:
        material = self.material
        text = material if isinstance(material, str) else msgspec.json.encode(material).decode()
        return [{"role": "system", "content": self.instructions}, {"role": "user", "content": text}]

    def send(self, endpoint: Endpoint) -> tuple[Shape | Failed, Usage]:
        """The parsed reply or the failure, with the tokens used: a bad reply is paid for too."""
        wanted = {"name": "reply", "strict": True, "schema": schema_of(self.shape, self.choices)}
        usage = Usage()
        try:
            choice, usage = endpoint.chat(
                self.messages, response_format={"type": "json_schema", "json_schema": wanted}
            )
            return self.parse(text_of(choice)), usage
        except Failed as failure:
            return failure, usage

    def parse(self, reply: str) -> Shape:
        # A server without structured output may put a code fence around it.
        try:
            parsed = msgspec.json.decode(
                reply[reply.find("{") : reply.rfind("}") + 1], type=self.shape
            )
        except msgspec.DecodeError:
            raise Failed("the reply was not the JSON asked for") from None
        for name, allowed in self.choices.items():
            if hasattr(parsed, name) and getattr(parsed, name) not in allowed:
                raise Failed(f"the reply gave a {name} that was not offered")
        return parsed
