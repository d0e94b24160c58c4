"""Cuts documents into sentences, and keeps the whole ones that are fit to quote."""

import polars as pl

from corpusmap_pipeline.readers.record import SectionKind
from corpusmap_pipeline.stages.entity_pages.excerpts.wording import idioms, patterns
from corpusmap_pipeline.stages.relations import lines
from corpusmap_pipeline.storage.parts import among
from corpusmap_pipeline.storage.stretches import Stretches, in_order, located

LONGEST = 330  # characters
FEWEST_WORDS = 4
PAGED_FORMATS = ["pdf", "pptx"]
_CUT, _KEEP = "\x00", "\x01"  # stand in for one space each, so that offsets hold
# The commonest ends are found far sooner without a pattern, as long as few characters open them.
# No space follows "。".
_PLAIN_ENDS = {". ": f".{_CUT}", ".\n": f".{_CUT}", "|": _CUT, "。": f"。{_CUT}"}
_OTHER_ENDS = r"""([!?]|[.!?]["”')*_]{1,3})\s|(\.)[^\S \n]"""
_BULLET = r"(?:[-*+•]|\d{1,2}[.)])\s"
_PAGE = r"^\[((?:page|slide) \d+)\]"
_STANDS_ALONE = r"$|[#|>=~<]|---|\[(?:page|slide) [0-9]"
_LABEL = r"(?:[A-Za-z0-9_-]{1,30}|[A-Z][A-Za-z0-9' -]{0,30}):\s"
_OPENS_BLOCK = rf"^\s*(?:{_STANDS_ALONE}|{_BULLET}|\*\*|{_LABEL})"
_MARKS = list(",.;:!()'’\"`")
_IS_SPACED = ~pl.col("text").str.ends_with("。")
_WORD_COUNT = pl.col("text").str.count_matches(" ", literal=True) + 1
_NO_PROSE = (
    r"[\[\]<>{}|\\=*\p{Cc}\p{Cf}]|://|www\.|\.\.\.|…|---|~~"
    r"|(?-u:\w@\w|&\w+;|\w/\w+/\w|\w\(\w*[,.'\x22])"
)


def cut(texts: pl.DataFrame, sections: pl.DataFrame, wanted: pl.DataFrame) -> pl.DataFrame:
    """The `raw` sentences of the paragraphs that touch a stretch in `wanted`, in order.

    Each has its `line` and `page`, and the columns of its section.
    """
    rows = lines.split(texts.sort("doc"))
    pieces = _pieces(_overlapping(_paragraphs(rows), wanted))
    ignored = (
        texts.filter(pl.col("ignored") != "")
        .select("doc", span=pl.col("ignored").str.json_decode(pl.List(pl.List(pl.UInt32))))
        .explode("span")
        .drop_nulls()
        .select("doc", start=pl.col("span").list.first(), end=pl.col("span").list.last())
    )
    hidden = _overlapping(pieces.join(ignored, "doc", "semi", maintain_order="left"), ignored)
    shown = pieces.join(hidden, ["doc", "start"], "anti", maintain_order="left")
    own = sections.drop("end", "line", "heading").with_columns(section="start")
    placed = located(shown, own).filter("is_evidence")
    paged = rows.filter(among(texts.filter(pl.col("format").is_in(PAGED_FORMATS))["doc"]))
    pages = paged.select("doc", "start", page=pl.col("text").str.extract(_PAGE)).drop_nulls()
    return located(located(placed, rows.select("doc", "start", "line")), pages)


def _overlapping(frame: pl.DataFrame, stretches: pl.DataFrame) -> pl.DataFrame:
    """The rows that share a character with some stretch. Both have `doc`, `start` and `end`."""
    opens = in_order(stretches).with_columns(start=pl.col("start") + 1)
    reach = opens.select(pl.col("end").cum_max().over("doc")).to_series()
    last = Stretches(opens).holding(frame.select("doc", start="end"))
    return frame.filter(reach.gather(last) > frame["start"])


def _paragraphs(rows: pl.DataFrame) -> pl.DataFrame:
    """Lines that merely wrap are joined."""
    text = pl.col("text")
    is_full = text.str.len_bytes().is_between(45, 105)
    closes = text.str.contains(rf"^\s*(?:{_STANDS_ALONE})") | text.str.contains(r"[:|]\s*$")
    wraps = (
        ~lines.starts_run("doc")
        & ~text.str.contains(_OPENS_BLOCK)
        & ~(closes | pl.col("is_code")).shift()
        & (is_full.shift() | text.str.contains(r"^\s*\p{Ll}"))
    )
    return (
        rows.with_columns(paragraph=(~wraps.fill_null(False)).cum_sum())
        .filter(~pl.col("is_code"), text.str.contains(r"^\s*[^\s#>]"))
        .set_sorted("paragraph")
        .group_by("paragraph", maintain_order=True)
        .agg(pl.col("doc", "start").first(), text)
        .with_columns(text.list.join("\n"))
        .with_columns(end=pl.col("start") + text.str.len_chars())
    )


def _pieces(paragraphs: pl.DataFrame) -> pl.DataFrame:
    """At the ends of sentences and of a table's cells."""
    known = patterns()
    number = rf"(?:^\s*|\s(?i-u:{known.ordinals})\s)[0-9]{{1,2}}"
    short = rf"((?:(?:^|[\s(])(?i-u:{known.abbreviations})|[\s(.][A-Z]|{number})\.)\s"
    marked = (
        pl.col("text")
        .str.replace_all(f"[{_CUT}{_KEEP}]", "\x02")
        .str.replace_all(short, f"${{1}}{_KEEP}")
        .str.replace_many(_PLAIN_ENDS)
        .str.replace_all(_OTHER_ENDS, f"${{1}}${{2}}{_CUT}")
    )
    raw = pl.col("raw")
    width = pl.col("chars") + (~raw.str.ends_with("。")).cast(pl.UInt32)
    before = pl.col("before")
    first = lines.starts_run("paragraph")
    start = pl.col("start") + (before - pl.when(first).then(before).forward_fill()).cast(pl.UInt32)
    return (
        paragraphs.select(
            "doc",
            "paragraph",
            "start",
            is_item=pl.col("text").str.contains(rf"^\s*{_BULLET}"),
            raw=marked.str.split(_CUT),
        )
        .explode("raw")
        .with_columns(chars=raw.str.len_chars())
        .with_columns(before=width.cast(pl.Int64).cum_sum() - width)
        .with_columns(start=start, opens_paragraph=first)
        .with_columns(end=pl.col("start") + pl.col("chars"))
        .drop("chars", "before")
        .filter(raw.str.len_bytes().is_between(3, 4 * LONGEST))
        .with_columns(start=pl.col("end") - raw.str.strip_chars_start().str.len_chars())
    )


def as_read(sentences: pl.DataFrame) -> pl.DataFrame:
    """With `text`: on one line, and without links' targets and marks of emphasis."""
    text = pl.col("text")
    flat = (
        pl.col("raw")
        .str.replace_all(rf"[\s{_KEEP}]{{2,}}|[^\S ]|{_KEEP}", " ")
        .str.replace(rf"^ ?(?:{_BULLET})+|^ ", "")
        .str.replace_all(r"\[([^\[\]]*)\]\([^()\s]*\)", "$1")
    )
    is_labelled = pl.col("kind").is_in([SectionKind.TURN.value, SectionKind.COMMENT.value]) & (
        pl.col("start") - pl.col("section") < 4
    )
    return sentences.with_columns(text=flat).with_columns(
        text=pl.when(is_labelled)
        .then(pl.when(is_labelled).then(text).str.extract(r"^.{0,120}?(?::\**|\** -\**) (.*)"))
        # A bold heading may run into its paragraph.
        .otherwise(text.str.replace(r"^\*\*[^*]{1,80}[^*:]\*\* +(\p{Lu})", "$1"))
        .str.replace_all(r"(^|[ (])\*{1,3}([^*\s](?:[^*]*[^*\s])?)\*{1,3}($|[ .,:;!)])", "$1$2$3")
        .str.replace_all(r"(^|[ (])_{1,2}([^_\s][^_]* [^_]*[^_\s])_{1,2}($|[ .,:;!)])", "$1$2$3")
        .str.strip_chars()
    )


def under_conclusion() -> pl.Expr:
    """Whether a sentence stands under a heading such as "Conclusion", where a few words will do."""
    known = patterns().conclusions
    return pl.col("topic").str.contains(rf"^(?i:{known}(?:\W+{known})?)\W*$")


def worded(sentences: pl.DataFrame) -> pl.DataFrame:
    """With their `length` in words, and `words`: in lower case, and each between spaces."""
    text = pl.col("text")
    return sentences.with_columns(
        words=" "
        + text.str.replace_all(" May", " May_", literal=True)
        .str.to_lowercase()
        .str.replace_many(_MARKS, [" "])
        .str.replace_many(idioms())
        + " ",
        length=pl.when(_IS_SPACED).then(_WORD_COUNT).otherwise(text.str.len_chars() // 2),
    )


def quotable(sentences: pl.DataFrame) -> pl.DataFrame:
    """Those that are whole sentences of prose, with the columns that `worded` adds."""
    text, words, known = pl.col("text"), pl.col("words"), patterns()
    # A counted Unicode class takes Polars longer to compile than a batch takes to match.
    outside_code = text.str.replace_all(r"(?-u)`[\w ./:\x22-]{1,60}`", "x")
    has_verb = words.str.contains(f" (?:{known.verbs}|{known.changes}) ")
    has_stop = text.str.contains(r"""[.!。]["”')]?$""")
    # A capital after a line break may start another remark, where no full stops are used.
    is_single = text.str.contains(r"[\w)`]$") & ~pl.col("raw").str.contains(r"\n\s*\p{Lu}")
    is_closed_item = pl.col("is_item") & (has_verb | under_conclusion()) & is_single
    is_gloss = text.str.contains(f"(?:^|[:–—-] ){known.gloss}") & is_single
    is_closed_item |= is_gloss & (pl.col("is_item") | ~pl.col("opens_paragraph"))
    count = pl.col("word_count")
    # A list of names, or a heading, has many commas or few words in lower case.
    is_list = 3 * text.str.count_matches(r" [^\p{Ll}\p{Lo}]") + 3 > 2 * count
    is_list |= 3 * text.str.count_matches(",", literal=True) > count
    return (
        sentences.with_columns(word_count=_WORD_COUNT)
        .filter(
            text.str.len_chars() <= LONGEST,
            (count >= FEWEST_WORDS) | ~_IS_SPACED | (under_conclusion() & (count > 1)),
            text.str.contains(r"""^["“`@]?\w"""),
            ~outside_code.str.contains(f"{_NO_PROSE}|`"),
            # A sentence was cut short here, or two have run together.
            ~text.str.contains(
                rf" (?i-u:{known.ordinals}) (?:[0-9]{{1,2}}\.){{1,2}}$|[a-z]\.(?:The|This|It|We) "
            ),
            ~text.str.contains(rf" {known.unfinished}\.$"),
            text.str.count_matches("(", literal=True) == text.str.count_matches(")", literal=True),
            text.str.count_matches('["“”„]') % 2 == 0,
        )
        .pipe(worded)
        .filter(
            has_stop | is_closed_item,
            ~is_list | ~_IS_SPACED | under_conclusion() | words.str.contains(f" {known.defining} "),
            ~words.str.contains(f" {known.chatter} "),
            ~text.str.contains("^(?i-u:from|to|cc|bcc|subject|sent|date|re):"),
        )
    )
