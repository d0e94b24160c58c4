"""Who may read a file in a Slack export: nobody, unless it is shown to belong to a channel."""

from corpusmap_pipeline.readers import access
from corpusmap_pipeline.readers.access import Readers
from corpusmap_pipeline.readers.chat.slack_export import Place
from corpusmap_pipeline.readers.chat.slack_listings import (
    LISTINGS,
    PRIVATE_LISTINGS,
    UPLOADS,
    Export,
)
from corpusmap_pipeline.readers.content import Content


def restriction(content: Content) -> Readers:
    """Who may read the file, or know of it: even a Skip names a private channel by its path."""
    readers: Readers = None
    is_settled = False
    for place in content.slack_places():
        # An export around another one, or above the corpus, speaks only for its own folders.
        is_in_corpus = len(place.path) <= content.name.count("/") + 1
        if (is_in_corpus and not is_settled) or _is_claimed(place):
            readers, is_settled = access.intersection(readers, _readers(place)), True
    return readers


def _is_claimed(place: Place) -> bool:
    """Whether the export accounts for the folder that the file lies in."""
    top = place.path[0]
    return top == UPLOADS or not place.export.is_json_export or bool(place.export.listed(top))


def _readers(place: Place) -> Readers:
    export, (top, *rest) = place
    if not rest:
        # A listing's reader restricts each of its channels. Other files here tell of them all.
        is_damaged = top in PRIVATE_LISTINGS and export.entries(top) is None
        return None if top in LISTINGS and not is_damaged else []
    if top == UPLOADS:
        return _readers_of_upload(export, rest[0])
    if not export.is_json_export:
        # The text export does not say which channels are private. Only #general never is.
        return None if (top, *rest) == ("channels", "general.txt") else []
    channel = export.listed(top)
    return channel.readers if channel else []


def _readers_of_upload(export: Export, file_id: str) -> Readers:
    """Everybody who may read a message that shares the file."""
    readers: set[str] = set()
    for day in export.days_sharing(file_id):
        channel = export.listed(day.partition("/")[0])
        # The day is read again, since it may have changed after the export's index was made.
        if channel and file_id in export.files_shared(day):
            if channel.readers is None:
                return None
            readers.update(channel.readers)
    return sorted(readers)
