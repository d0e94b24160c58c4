"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class CorpusMapError(Exception):
    """A mistake that the user can put right. Its message gives the value, cause and remedy."""

    def __init__(self, message: str, recordable: str | None = None) -> None:
        super().__init__(message)
        # The message without any document's text or any file's name, which Dagster may keep.
        self.recordable = recordable


def did_you_mean(value: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown `value`: the nearest choice, else all of them."""
    known = sorted(set(choices))
    if close := get_close_matches(value, known, n=1):
        return f'did you mean "{close[0]}"?'
    return f"choose from {', '.join(known)}" if known else "there are none to choose from"


def missing_extra(extra: str) -> CorpusMapError:
    return CorpusMapError(
        f'the "{extra}" extra is not installed; '
        f"run pip install '.[{extra}]' in the CorpusMap checkout"
    )
