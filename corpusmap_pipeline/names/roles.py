"""The parts that an entity plays in a document."""

from enum import StrEnum


class Role(StrEnum):
    """The closest first. The last two are inherited."""

    SUBJECT = "subject"
    ABOUT = "about"
    AUTHOR = "author"
    FIELD = "field"
    SPEAKER = "speaker"
    MENTION = "mention"
    MEMBER = "member"
    CONTAINER = "container"


ROLES = tuple(role.value for role in Role)
