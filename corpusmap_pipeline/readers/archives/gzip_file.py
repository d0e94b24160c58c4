"""A gzipped file, read as what its name says without the ".gz"."""

import gzip
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import IO, cast

from corpusmap_pipeline.readers.content import Content
from corpusmap_pipeline.readers.formats import read_content, recognise
from corpusmap_pipeline.readers.limits import MB
from corpusmap_pipeline.readers.record import Record, Skip


def read(content: Content) -> Iterator[Record | Skip]:
    with ExitStack() as streams:

        def unpacked() -> IO[bytes]:
            packed = streams.enter_context(content.open())
            return cast(IO[bytes], gzip.GzipFile(fileobj=packed))

        inner = content.inner(content.name[: -len(".gz")], unpacked)
        recognise(inner)  # an unsupported file is refused before it is unpacked
        # Gzip does not declare its size. A truncated file is reported when its reader gets there.
        with unpacked() as stream, suppress(EOFError):
            while block := stream.read(MB):
                content.unpack_budget.spend(len(block))
        yield from read_content(inner)
