"""A stored file is named after the digest of its bytes, so its name shows whether it is whole."""

from pathlib import Path

import xxhash

from corpusmap_pipeline.digests import of_file


def file_name(stem: str, suffix: str, content: bytes | memoryview) -> str:
    return f"{stem}-{xxhash.xxh3_128_hexdigest(content)}{suffix}"


def is_whole(path: Path) -> bool:
    try:
        return path.stem.endswith(of_file(path))
    except FileNotFoundError:
        return False
