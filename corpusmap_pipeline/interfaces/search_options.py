"""The options of a search that a model is offered, through MCP and in `ask`."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Annotated, Literal, TypedDict, TypeVar

from pydantic import Field

Tool = TypeVar("Tool", bound=Callable[..., str])
Name = Annotated[str, Field(min_length=1, max_length=2000)]
Names = Annotated[list[Name], Field(min_length=1, max_length=10)]
Day = Annotated[Name | None, Field(description="A year, month or day: 2026, 2026-03, 2026-03-31.")]


class Options(TypedDict, total=False):
    entity: Annotated[Name | None, Field(description="Only this entity's documents.")]
    by: Annotated[Name | None, Field(description="List what this person said.")]
    where: Annotated[Names | None, Field(description="FIELD=VALUE, != or ~ for part.")]
    fields: Annotated[Names | None, Field(description="List these fields of each.")]
    sort: Annotated[Literal["date", "newest"] | None, Field(description="`date` is oldest first.")]
    source: Annotated[Name | None, Field(description="Only this source's documents.")]
    since: Day
    until: Day


def with_options(tool: Tool) -> Tool:
    """Spells out a tool's `**options` in its signature, from which its schema is made."""
    own = signature(tool)
    named = [each for each in own.parameters.values() if each.kind != Parameter.VAR_KEYWORD]
    options = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in Options.__annotations__.items()
    ]
    tool.__signature__ = own.replace(parameters=named + options)  # type: ignore[attr-defined]
    return tool
