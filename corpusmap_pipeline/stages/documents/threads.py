"""Joins the threads of mail whose replies name only their parent, within and across files."""

import polars as pl

Message = tuple[str, str]  # a source and a Message-ID


def joined(documents: pl.DataFrame) -> pl.DataFrame:
    """The documents, with each mail's `thread` followed back to its first message."""
    is_mail = pl.col("message_id") != ""
    replies = documents.filter(is_mail & (pl.col("message_id") != pl.col("thread")))
    links = replies.select("source", "message_id", "thread").sort(pl.all())
    roots = _roots({(source, own): (source, parent) for source, own, parent in links.iter_rows()})
    if not roots:
        return documents
    found = pl.DataFrame(
        [(*message, root[1]) for message, root in roots.items()],
        schema=["source", "thread", "root"],
        orient="row",
    )
    return (
        documents.join(found, on=["source", "thread"], how="left", maintain_order="left")
        .with_columns(thread=pl.coalesce(pl.when(is_mail).then("root"), "thread"))
        .drop("root")
    )


def _roots(parents: dict[Message, Message]) -> dict[Message, Message]:
    """For each reply, the message at the top of its chain. Replies in a circle get one of them."""
    roots: dict[Message, Message] = {}
    for message in parents:
        chain = set()
        while message in parents and message not in roots and message not in chain:
            chain.add(message)
            message = parents[message]
        roots |= dict.fromkeys(chain, roots.get(message, message))
    return roots
