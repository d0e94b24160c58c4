"""How large and how deep an input may be. Past a limit it is skipped, with the reason."""

from dataclasses import dataclass

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    file_bytes: int = 500 * MB  # a file, JSON line or mail that is held in memory whole
    streamed_bytes: int = 100_000 * MB  # JSONL, mbox, Parquet and zip, read a part at a time
    unpacked_bytes: int = 4_000 * MB  # all that one file unpacks to, inner archives included
    office_bytes: int = 1_000 * MB  # the XML within one Office file
    archive_members: int = 500_000
    containers: int = 5  # archives and mails within each other
    nesting: int = 64  # JSON and YAML values within each other
    header_chars: int = 1 * MB  # front matter, or a header block
    piece_bytes: int = 8 * MB
    date_sample: int = 10_000  # records that are searched for a column's order of day and month


LIMITS = Limits()
