"""The Jinja environment for Markdown. Documents' text reaches it only as values."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from corpusmap_pipeline import markdown


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("corpusmap_pipeline.templates", "pages"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        words=markdown.escape, verbatim=markdown.verbatim, href=markdown.href, cite=cite
    )
    return environment.get_template(f"{name}.jinja")


def cite(path: str, line: int, page: str = "") -> str:
    """A link to a file, labelled with the end of its path and the line."""
    label = "/".join(path.split("/")[-2:])
    label = markdown.escape(label if len(label) <= 60 else f"…{label[-59:].lstrip('_')}")
    return f"[{label}:{line}{page and f', {page}'}]({markdown.href(path)})"
