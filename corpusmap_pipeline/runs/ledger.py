"""What one run has asked of models so far."""

from collections import Counter
from dataclasses import dataclass, field

from corpusmap_pipeline.storage.replies import Replies


@dataclass
class Ledger:
    replies: Replies
    use: Counter[str] = field(default_factory=Counter)
    incomplete: bool = False
    unanswered: int = 0  # requests in a row that brought no reply
    reply_limit: int | None = None  # set once the model has needed room for its reasoning
    stopped: str = ""  # why no more requests are sent

    @property
    def spent(self) -> int:
        return self.use["input tokens"] + self.use["output tokens"]
