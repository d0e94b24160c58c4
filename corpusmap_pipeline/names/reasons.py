"""Why a name was linked, added or left unresolved. The values are what users read."""

from enum import StrEnum


class Reason(StrEnum):
    OWN_NAME = "a name of its own"

    # Two names are one thing.
    SETTINGS = "settings"
    DIRECTORY = "directory"
    ADDRESS = "address"
    TITLE = "title"
    WELL_KNOWN = "well-known name"
    OTHER_NAMES = "tied by its other names"
    NO_RIVAL = "same name and no rival address"
    RENAMED = "renamed"
    RENAME_TOOK_EFFECT = "rename took effect"
    CHANNEL_RENAMED = "channel renamed"
    STATED_ALIAS = "stated alias"
    ACRONYM = "defined acronym"
    NUMBER = "its number"
    NUMBER_AND_TITLE = "number and title"
    PLURAL = "plural"
    LEGAL_FORM = "legal form"
    ABBREVIATION = "abbreviation"
    PREFIX = "with a prefix"
    SUFFIX = "with a suffix"
    MISSPELLING = "misspelling"
    NAME_VARIANT = "form of the same personal name"
    SPELT_ACCOUNT = "account spells the name"
    NICKNAME = "in brackets after the name"
    ALTERNATES = "a like name, listed with the same people but never with it"
    LOGIN = "login of its address"
    SHORT_FORM = "short form of one name"

    # A name has several candidates, and its document decides.
    NAMESAKES = "namesakes"
    SHARED_SHORT_FORM = "short form of several names"
    FULL_NAME_HERE = "the full name in the document"
    OWN_ACCOUNT = "its address or title"
    IN_DOCUMENT = "its id in the document"
    IN_CONVERSATION = "its id in the conversation"
    IN_CHANNEL = "its id in the channel"
    COMPANIONS = "the entities around it"
    MODEL_CHOICE = "a model's choice"
    MODEL_ADDED = "a model's: none of them"

    # A name is no entity.
    SUPPRESSED = "suppressed in the settings"
    DATE = "a date"
    KIND = "a kind of thing"
    FIRST_NAME = "a bare first name"
    PART_OF_A_NAME = "part of a person's name"
    SHARED_MAILBOX = "a shared mailbox"
    NO_SERIES = "no such series"
    ORDINARY = "used as ordinary words"
    WEAK = "too little shows that it is a name"
    BY_POSITION = "capitalised by position"
    TOWN = "a town of the same name"
    ONCE = "in one document only"
    BOILERPLATE = "boilerplate"


class Decision(StrEnum):
    ADD = "ADD"
    LINK = "LINK"
    UNRESOLVED = "UNRESOLVED"
