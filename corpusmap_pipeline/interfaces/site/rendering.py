"""The site's templates and static files. A document's words reach a template only as values."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from corpusmap_pipeline.interfaces.site.addresses import Addresses
from corpusmap_pipeline.search.filters import counted
from corpusmap_pipeline.search.results import clipped, printable

PACKAGE = "corpusmap_pipeline.templates"
STATIC = ("site.css", "site.js")
# Nothing inline runs, and nothing is loaded from elsewhere.
POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; base-uri 'none'"


@dataclass(frozen=True)
class Frame:
    """What every page shows around its content."""

    at: Addresses = field(default_factory=Addresses)
    viewer: str = ""  # the name of the token, if one is in use
    may_curate: bool = False

    def render(self, template: str, title: str, **values: object) -> str:
        found = _environment().get_template(f"{template}.html.jinja")
        return found.render(frame=self, at=self.at, title=title, **values)


@cache
def static(name: str) -> bytes:
    return (files(PACKAGE) / "site" / name).read_bytes()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(PACKAGE, "site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(counted=counted, clipped=clipped, printable=printable)
    environment.globals.update(policy=POLICY)
    return environment
