"""What one run has asked of models so far."""

from collections import Counter
from dataclasses import dataclass, field

from corpusmap_pipeline.storage.replies import Replies


@dataclass
class Ledger:
    replies: Replies
    use: Counter[str] = field(default_factory=Counter)  # counts for the report, by label
    spent: int = 0  # input and output tokens
    incomplete: bool = False  # some request failed or was held back
    unanswered: int = 0  # requests in a row that brought no reply
    reply_limit: int | None = None  # set once the model has needed room for its reasoning
    stopped: str = ""  # why no more requests are sent
