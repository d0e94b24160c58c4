"""Feeds a GLiNER model. Left to itself, it silently drops what lies past its encoder's limit."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.extraction import blanking
from corpusmap_pipeline.models import windows
from corpusmap_pipeline.models.spotting import Hit

# All in subwords.
LONGEST_INPUT = 512
LEAST_ROOM = 96
OVERLAP = 48
LONGEST_WORD = 48
GPU_BATCH = 32  # windows


class Reader:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.tokenizer = model.data_processor.transformer_tokenizer
        self.split = model.data_processor.words_splitter

    def subwords(self, words: Iterable[str]) -> dict[str, int]:
        distinct = list(set(words))
        if not distinct:
            return {}
        options = {"is_split_into_words": True, "add_special_tokens": False, "verbose": False}
        pieces = self.tokenizer([[word] for word in distinct], **options)["input_ids"]
        return dict(zip(distinct, map(len, pieces), strict=True))

    def text_budget(self, labels: Sequence[str]) -> int:
        """How many subwords of text fit in one input beside these labels."""
        config = self.model.config
        positions = getattr(config.encoder_config, "max_position_embeddings", LONGEST_INPUT)
        limit = min(LONGEST_INPUT, self.tokenizer.model_max_length, positions)
        prompt = sum(self.subwords(labels).values()) + len(labels) + 1
        text_budget = limit - prompt - self.tokenizer.num_special_tokens_to_add()
        return int(min(text_budget, config.max_len))  # max_len counts words, which are never more

    def room(self, labels: Sequence[str]) -> int:
        if (room := self.text_budget(labels)) < LEAST_ROOM:
            raise CorpusMapError(
                f"{len(labels)} types leave GLiNER no room for text; pin a smaller catalog"
            )
        return room

    def tokenisable(self, text: str) -> tuple[str, list[tuple[int, int]], list[int]]:
        """The text with unusable words blanked, and each other word's span and subword count.

        The model marks whole words, so a very long one holds no name. A word of no subwords, such
        as a zero-width space, would shift every offset after it.
        """
        words = list(self.split(text))
        costs = self.subwords(word for word, _, _ in words)
        kept = [each for each in words if 0 < costs[each[0]] <= LONGEST_WORD]
        dropped = ((s, e) for word, s, e in words if not 0 < costs[word] <= LONGEST_WORD)
        places = [(start, end) for _, start, end in kept]
        return blanking.blank(text, dropped), places, [costs[word] for word, _, _ in kept]

    def cut(self, text: str, room: int) -> tuple[str, Iterator[windows.Window]]:
        shown, places, costs = self.tokenisable(text)
        return shown, windows.cut(shown, places, costs, room, OVERLAP)

    def read(self, texts: list[str], labels: Sequence[str], threshold: float) -> list[list[Hit]]:
        """Finds the names in each text.

        Texts go in order of length, so that a batch is little padded. On a CPU each goes alone:
        padding costs more than batching saves, and no score then depends on another document.
        """
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        size = 1 if self.model.device.type == "cpu" else GPU_BATCH
        found = self.model.inference(
            [texts[at] for at in order], list(labels), threshold=threshold, batch_size=size
        )
        by_place = dict(zip(order, found, strict=True))
        return [
            [(each["start"], each["end"], each["label"]) for each in by_place[at]]
            for at in range(len(texts))
        ]
