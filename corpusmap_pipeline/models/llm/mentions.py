"""Names by an LLM, a window at a time, grouped over the whole document."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from corpusmap_pipeline.digests import of_code
from corpusmap_pipeline.extraction.spans import Failure, Placement, Span, Type
from corpusmap_pipeline.models import windows
from corpusmap_pipeline.models.llm import asking, endpoint, names
from corpusmap_pipeline.runs.project import Project
from corpusmap_pipeline.runs.run import Run

_GAP = re.compile(r"\s{2,}")


@dataclass(frozen=True)
class Llm:
    run: Run
    types: Sequence[Type]
    docs: Sequence[int] = ()
    is_model = True
    placement = Placement.HERE  # where the budget and the cache are

    @property
    def version(self) -> object:
        settings = self.run.project.settings.llm
        code = of_code("models", "templates.prompts")
        return "llm", settings.model, settings.options, settings.window_chars, self.types, code

    def announce(self, source: str, sizes: Sequence[int]) -> None:
        room = self.run.project.settings.llm.window_chars
        requests = sum(-(-size // room) for size in sizes)
        prompt = endpoint.tokens_in(names.requests([("", ())], self.types)[0].messages)
        tokens = requests * prompt + sum(sizes) // endpoint.BYTES_PER_TOKEN
        asking.announce(self.run, f"mentions of {source}", requests, tokens)

    def reading(self, docs: Sequence[int]) -> "Llm":
        return replace(self, docs=docs)

    def find(self, texts: Sequence[str]) -> list[list[Span] | Failure]:
        pieces = [self._pieces(text) for text in texts]
        owned = ((p, [doc]) for doc, each in zip(self.docs, pieces, strict=True) for p in each)
        answers = iter(asking.ask(self.run, names.requests(owned, self.types)))
        return [
            self._spans(text, list(islice(answers, len(each))))
            for text, each in zip(texts, pieces, strict=True)
        ]

    def _pieces(self, text: str) -> list[str]:
        cuts = windows.by_characters(text, self.run.project.settings.llm.window_chars)
        return [
            _GAP.sub(lambda gap: "\n" * min(gap[0].count("\n"), 2) or " ", text[start:end])
            for start, end, _ in cuts
        ]

    def _spans(
        self, text: str, answers: list[names.Named | endpoint.Failed]
    ) -> list[Span] | Failure:
        things = []
        for answer in answers:
            if isinstance(answer, endpoint.Failed):
                return Failure(str(answer))
            things += answer.things
        return names.spans(text, things, self.types)


def check(project: Project) -> None:
    endpoint.check(project.settings.llm)


def create(run: Run, types: Sequence[Type]) -> Llm:
    return Llm(run, types)
