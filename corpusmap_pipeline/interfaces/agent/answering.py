"""The agent's loop: it starts from search's candidates, and answers before its budget is spent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from corpusmap_pipeline.interfaces.agent.tools import Tools
from corpusmap_pipeline.models.llm.completions import ToolCall
from corpusmap_pipeline.models.llm.endpoint import (
    Endpoint,
    Failed,
    Message,
    text_of,
    tokens_in,
)
from corpusmap_pipeline.models.llm.prompts import instructions

BUDGET_TOKENS = 100_000
MOST_TURNS = 16
MOST_CALLS = 8  # in one turn
TOO_MANY = f"error: at most {MOST_CALLS} calls in one turn"
ANSWER_NOW = {"role": "user", "content": "No more tools. Answer now, from what you have read."}
_SOURCES = re.compile(r"^[\s#*_]*sources[*_]*(?::|$)[*_]*", re.IGNORECASE | re.MULTILINE)


@dataclass
class Answer:
    text: str = ""
    paths: list[str] = field(default_factory=list)  # of the documents that support it
    doc_ids: list[str] = field(default_factory=list)  # every message, for a conversation
    input_tokens: int = 0
    output_tokens: int = 0
    tool_calls: int = 0
    failure: Failed | None = None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def answer(endpoint: Endpoint, tools: Tools, question: str, budget: int = BUDGET_TOKENS) -> Answer:
    """A failure is part of the result, as the tokens before it were spent all the same."""
    result = Answer()
    try:
        reply, shown = _converse(endpoint, tools, question, budget, result)
    except Failed as failure:
        result.failure = failure
        return result
    *body, sources = parts if len(parts := _SOURCES.split(reply)) > 1 else (reply, "")
    result.text, index = "".join(body).strip(), tools.map.index
    # A document that the model was never shown cannot be what supports its answer.
    for unit in dict.fromkeys(_cited(tools, sources)):
        if _is_shown(index.path[unit], shown):
            result.paths.append(index.path[unit])
            result.doc_ids += [index.doc_id[doc] for doc in index.docs(unit)]
    return result


def _is_shown(path: str, shown: str) -> bool:
    """A list names its folder once, and starts each line with the rest of a path."""
    cuts = (slash.end() for slash in re.finditer("/", path))
    return path in shown or any(path[:at] in shown and f"\n{path[at:]}:" in shown for at in cuts)


def _converse(
    endpoint: Endpoint, tools: Tools, question: str, budget: int, result: Answer
) -> tuple[str, str]:
    """The last reply, and all that the tools showed."""
    settings, described = endpoint.settings, tools.described()
    room = 2 * settings.window_chars  # bytes, for the results of one turn
    shown = [_within(tools.ls() if tools.raw else tools.search(question), room)]
    messages: list[Message] = [
        {"role": "system", "content": instructions("agent", raw=tools.raw)},
        {"role": "user", "content": f"Question: {question}\n\nTo start from:\n{shown[0]}"},
    ]
    for turn in range(1, MOST_TURNS + 1):
        limit = endpoint.reply_limit
        cost = tokens_in([messages, ANSWER_NOW, described]) + limit
        if result.tokens + cost > budget:
            break
        following = cost + limit + room // 2
        last = turn == MOST_TURNS or result.tokens + cost + following > budget
        choice, usage = endpoint.chat(
            [*messages, ANSWER_NOW] if last else messages,
            limit,
            tools=described,
            tool_choice="none" if last else "auto",
        )
        result.input_tokens += usage.prompt_tokens
        result.output_tokens += usage.output_tokens
        if choice.is_cut_off:
            endpoint.make_room()
            if endpoint.reply_limit > limit:
                continue
        calls = choice.message.tool_calls or []
        if last or not calls:
            return text_of(choice), "\n".join(shown)
        messages.append(choice.echo())
        share = room // len(calls[:MOST_CALLS])
        for number, call in enumerate(calls):
            shown.append(_result(tools, call, share) if number < MOST_CALLS else TOO_MANY)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": shown[-1]})
        result.tool_calls += len(calls[:MOST_CALLS])
    raise Failed(f"a budget of {budget:,} tokens leaves no room for an answer; raise --budget")


def _result(tools: Tools, call: ToolCall, room: int) -> str:
    return _within(tools.call(call.function.name, call.function.arguments), room)


def _within(text: str, room: int) -> str:
    kept = text.encode(errors="replace")[:room].decode(errors="ignore")
    if len(kept) == len(text):
        return kept
    lines, whole = (each.count("\n") + 1 for each in (kept, text))
    return f"{kept}\n… cut after about {lines} of {whole} lines; ask for a range, or use grep"


def _cited(tools: Tools, sources: str) -> Iterator[int]:
    """A line is one path, which may hold spaces, or else has paths among other words."""
    for line in sources.splitlines():
        bare = re.sub(r"^\s*(?:[-*•]|\d+[.)])\s+", "", line).strip(" `")
        names = [bare] if tools.document(bare) else re.findall(r"[^\s`,;()\[\]\"]+", bare)
        yield from (found[0] for name in names if (found := tools.document(name.rstrip("."))))
