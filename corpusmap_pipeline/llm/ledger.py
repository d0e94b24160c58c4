"""What one run has asked of models so far."""

from collections import Counter
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from corpusmap_pipeline.llm.replies import Replies
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.storage.staging import Staging


@dataclass
class Ledger:
    replies: Replies
    use: Counter[str] = field(default_factory=Counter)
    incomplete: bool = False
    unanswered: int = 0  # requests in a row that brought no reply
    stopped: str = ""  # why no more requests are sent

    @property
    def spent(self) -> int:
        return self.use["input tokens"] + self.use["output tokens"]


_LEDGERS: WeakKeyDictionary[Staging, Ledger] = WeakKeyDictionary()


def of(run: Run) -> Ledger:
    return _LEDGERS.setdefault(run.staging, Ledger(Replies(run.project.folder)))
