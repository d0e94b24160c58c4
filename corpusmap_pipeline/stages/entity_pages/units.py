"""What an agent opens (a document or a conversation), as a line of a page or of its .tsv."""

import polars as pl

from corpusmap_pipeline.names.roles import ROLES

TSV_HEADER = "date\trole\tpath\ttitle\tpeople\tother entities\topening\n"
NAMES_IN_A_CELL = 3
_VERSION = (
    r"\b(?:v(?:ersion)? ?\d+(?:\.\d+)*|rev ?\d+|draft|final|latest|copy|updated|revised)\b|\W"
)


def describe(documents: pl.DataFrame, links: pl.DataFrame, registry: pl.DataFrame) -> pl.DataFrame:
    """One row per unit, newest first, numbered by `order`."""
    is_chat = (pl.col("kind") == "message") & (pl.col("channel") != "")
    title = (
        pl.when(is_chat)
        .then(pl.col("channel"))
        .when(pl.col("title") != "")
        .then("title")
        .when(pl.col("opening") != "")
        .then(pl.col("opening").str.head(60))
        .otherwise("doc_id")
    )
    top = pl.col("file").str.extract("^([^/]*/)").fill_null(pl.col("file"))
    units = (
        documents.sort("line")
        .unique("unit", keep="first")
        .join(_company(links, registry), on="unit", how="left")
        .with_columns(title=title, chat=is_chat, day=pl.col("date").str.head(10))
        .with_columns(
            group=pl.when("chat").then("title").otherwise(top),
            version=pl.when("chat")
            .then("path")
            .otherwise(pl.col("title").str.to_lowercase().str.replace_all(_VERSION, ""))
            .hash(),
        )
        .sort("date", "path", descending=[True, False])
        .with_row_index("order")
    )
    cells = (
        pl.col("path"),
        pl.col("title").str.head(100),
        pl.col("people"),
        pl.col("others"),
        pl.col("opening"),
    )
    return units.select(
        *("unit", "order", "date", "day", "path", "title", "chat", "group", "version"),
        cells=pl.concat_str(map(cell, cells), separator="\t"),
    )


def cell(text: pl.Expr) -> pl.Expr:
    """No tab or line break, and nothing that a spreadsheet would take for a formula or a quote."""
    flat = text.fill_null("").str.replace_all(r"[\p{Cc}\u2028\u2029]", " ")
    risky = flat.str.contains(r"""^\s*[-=+@"]""")
    return pl.when(risky).then("'" + flat).otherwise(flat)


def _company(links: pl.DataFrame, registry: pl.DataFrame) -> pl.DataFrame:
    """The people and other entities that each unit names most."""
    entities = registry.select(
        "entity", "name", person=(pl.col("type") == "person").fill_null(False)
    )
    named = (
        links.filter(pl.col("rank") != ROLES.index("member"))
        .join(entities.drop("name"), on="entity")
        .sort(pl.col("rank").clip(0, 4), "count", "entity", descending=[False, True, False])
        .group_by("unit", "person")
        .agg(pl.col("entity").unique(maintain_order=True).head(NAMES_IN_A_CELL))
        .with_columns(
            names=pl.col("entity")
            .list.eval(pl.element().replace_strict(entities["entity"], entities["name"]))
            .list.join(", ")
        )
    )
    people = named.filter("person").select("unit", people="names")
    others = named.filter(~pl.col("person")).select("unit", others="names")
    return people.join(others, on="unit", how="full", coalesce=True)
