import random

import polars as pl

from corpusmap_pipeline.stages.documents import threads


def joined(rows: list[tuple[str, str, str]]) -> dict[tuple[str, str], str]:
    frame = pl.DataFrame(rows, schema=["source", "message_id", "thread"], orient="row")
    return {(source, id): thread for source, id, thread in threads.joined(frame).iter_rows()}


def test_replies_lead_back_to_the_first_message_of_their_source() -> None:
    rows = [("s", "b", "a"), ("s", "c", "b"), ("s", "d", "c"), ("t", "e", "c"), ("s", "", "c")]
    assert [*joined(rows).values()] == ["a", "a", "a", "c", "c"]


def test_the_order_of_messages_changes_nothing_even_in_a_circle() -> None:
    rows = [("s", "a", "c"), ("s", "b", "a"), ("s", "c", "b"), ("s", "d", "c")]
    assert len({*joined(rows).values()}) == 1
    for seed in range(10):
        assert joined(random.Random(seed).sample(rows, 4)) == joined(rows)
