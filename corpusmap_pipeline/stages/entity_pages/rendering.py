"""The Jinja environment for Markdown. Documents' text reaches it only as values."""

import re
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from corpusmap_pipeline import markdown

LONGEST_LABEL = 22  # characters; the link's target has the whole path
_FIRST_WORD = re.compile(r"^[^-_ ]*[-_ ]+(?=.{8})")
# Many pages name the same entities and documents.
REMEMBERED = 1 << 16
escape = lru_cache(REMEMBERED)(markdown.escape)
href = lru_cache(REMEMBERED)(markdown.href)


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("corpusmap_pipeline.templates", "pages"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(words=escape, verbatim=markdown.verbatim, href=href, cite=cite)
    environment.globals.update(link=link, period=period)
    found = environment.get_template(f"{name}.jinja")
    found.globals = dict(found.globals)  # each rendering copies them, which is slow from a ChainMap
    return found


def cite(path: str, line: int | str, page: str = "") -> str:
    """A link to a file, labelled with its name and a line or a range of lines."""
    return f"[{_label(path)}:{line}{page and f', {page}'}]({href(path)})"


@lru_cache(REMEMBERED)
def _label(path: str) -> str:
    label = path.rpartition("/")[2]
    if len(label) > LONGEST_LABEL:
        label = "…" + _FIRST_WORD.sub("", label[-LONGEST_LABEL:]).lstrip("_")
    return escape(label)


@lru_cache(REMEMBERED)
def link(name: str, page: str | None, longest: int = 60) -> str:
    """An entity's name, as a link from another page if it has a page."""
    label = escape(name, longest)
    return f"[{label}](../{page.partition('/')[2]})" if page else label


def period(first: str | None, last: str | None, cut: int = 7) -> str:
    """Such as "2026-03 to 2026-11", or nothing."""
    start, end = (first or last or "")[:cut], (last or first or "")[:cut]
    return start if start == end else f"{start} to {end}"


def counted(count: int, unit: str) -> str:
    return f"{count} {unit}{'s' * (count > 1)}"
