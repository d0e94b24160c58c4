"""`corpusmap.toml`: what it may hold, and how it is checked."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, TypeVar, get_args

import msgspec
from msgspec import Meta, field, inspect, structs

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean

FILE_NAME = "corpusmap.toml"
CORRECTIONS_SUFFIX = ".corrections.toml"
ReadableBy = Literal["owner", "group", "everyone"]
READABLE_BY = get_args(ReadableBy)  # from the fewest readers to the most
_URL = re.compile(r"[A-Za-z][\w+.:-]+://")
Names = Annotated[list[str], Meta(min_length=2)]


class Section(msgspec.Struct, frozen=True, kw_only=True):
    """A table of the settings file."""


class Fields(Section, frozen=True):
    """Which field of a record plays each part, where the usual names are not used."""

    id: str | None = None
    title: str | None = None
    text: str | list[str] | None = None
    date: str | None = None
    author: str | None = None
    url: str | None = None
    channel: str | None = None
    thread: str | None = None
    readers: str | None = None


class Source(Section, frozen=True):
    path: str
    include: list[str] = []
    exclude: list[str] = []
    fields: Fields = Fields()
    date_order: Literal["day-first", "month-first"] | None = None
    encoding: str | None = None
    format: str | None = None
    language: str | None = None
    extractor: str | None = None
    readers: list[str] | None = None
    restrict: dict[str, list[str]] = {}
    # Keys of the Dagster assets that fill it, such as "warehouse/tickets".
    deps: list[Annotated[str, Meta(pattern=r"^[^/]+(/[^/]+)*$")]] = []
    readable_by: ReadableBy = "owner"  # who on this machine may read the objects of its store

    def __post_init__(self) -> None:
        # No message quotes the path, which may hold a key.
        if self.address and not re.match(r"s3://\w[\w.-]*(/|$)(?!(.*/)?\.\.(/|$))", self.address):
            raise ValueError(
                "write the path as a folder or as s3://BUCKET/PREFIX; "
                "credentials and the endpoint come from the environment"
            )
        if self.readable_by != "owner" and not self.address:
            raise ValueError("readable_by is only for a source in an object store")

    @property
    def address(self) -> str:
        """The path if it names an object store, else ""."""
        scheme, mark, rest = self.path.partition("://")
        return scheme.lower() + mark + rest if _URL.match(self.path) else ""


class Corrections(Section, frozen=True):
    merge: list[Names] = []
    keep_apart: list[Names] = []
    rename: dict[str, str] = {}
    retype: dict[str, str] = {}
    suppress: list[str] = []


class KnownEntity(Section, frozen=True):
    name: str
    type: str | None = None
    aliases: list[str] = []


class Curated(Section, frozen=True):
    """A corrections file, which the site writes for one map."""

    corrections: Corrections = field(default_factory=Corrections)
    entities: list[KnownEntity] = []


class Audience(Section, frozen=True):
    groups: list[str]
    map: str | None = None
    # These are added to the shared ones, in this audience's map alone.
    corrections: Corrections = field(default_factory=Corrections)
    entities: list[KnownEntity] = []


class Schedule(Section, frozen=True):
    cron: str = "0 2 * * *"
    timezone: str = "UTC"
    stale_after_hours: Annotated[float, Meta(gt=0)] = 26


class Workers(Section, frozen=True):
    processes: Annotated[int, Meta(ge=1)] | None = None
    scheduler: str | None = None
    seconds_per_file: Annotated[float, Meta(gt=0)] = 120
    memory_gb: Annotated[float, Meta(gt=0)] = 4


class Spacy(Section, frozen=True):
    model: str = "en_core_web_sm"
    labels: dict[str, str] = {}  # from the pipeline's label to a type; "" drops the label


class Gliner(Section, frozen=True):
    model: str = "urchade/gliner_small-v2.1"
    threshold: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    runtime: Literal["auto", "onnx", "torch"] = "auto"
    resolve: bool = True


class Llm(Section, frozen=True):
    url: Annotated[str, Meta(pattern="^https?://")] | None = None
    model: str | None = None
    key_variable: str = "CORPUSMAP_API_KEY"
    stages: list[Literal["catalog", "resolution", "pages"]] = []
    budget_tokens: Annotated[int, Meta(ge=0)] = 2_000_000
    window_chars: Annotated[int, Meta(ge=500)] = 6_000
    reply_tokens: Annotated[int, Meta(ge=1)] | None = None  # by default it suits the model
    concurrency: Annotated[int, Meta(ge=1)] = 4
    timeout_seconds: Annotated[float, Meta(gt=0)] = 120
    retries: Annotated[int, Meta(ge=0)] = 4
    options: dict[str, object] = field(default_factory=lambda: {"temperature": 0})


class Semantic(Section, frozen=True):
    """Having this table turns on search by meaning."""

    model: str = "Xenova/all-MiniLM-L6-v2"


class Settings(Section, frozen=True):
    corpus: str | None = None
    extractor: str | None = None
    catalog: str | None = None
    grace_hours: Annotated[float, Meta(ge=0)] = 1
    readable_by: ReadableBy = "owner"
    sources: dict[str, Source] = {}
    audiences: dict[str, Audience] = {}
    corrections: Corrections = field(default_factory=Corrections)
    corrections_folder: str = "."  # holds the corrections files
    entities: list[KnownEntity] = []
    schedule: Schedule = Schedule()
    workers: Workers = Workers()
    spacy: Spacy = field(default_factory=Spacy)
    gliner: Gliner = Gliner()
    llm: Llm = field(default_factory=Llm)
    semantic: Semantic | None = None


S = TypeVar("S", bound=Section)


def _read(path: Path, kind: type[S]) -> S:
    try:
        raw = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _reject_unknown_keys(raw, inspect.type_info(kind), ())
        return msgspec.convert(raw, kind)
    except OSError as error:
        raise CorpusMapError(f"{path}: cannot read the settings: {error.strerror}") from None
    except (ValueError, msgspec.ValidationError) as error:
        raise CorpusMapError(f"{path.name}: {error}") from None


def check_is_local(what: str, path: str) -> None:
    if _URL.match(path):
        raise CorpusMapError(
            f"{what} must be a folder; to read an object store, give [sources.NAME] "
            f'in {FILE_NAME} the path "s3://BUCKET/PREFIX"'
        )


def load(path: Path) -> Settings:
    settings = _read(path, Settings)
    check_is_local("the corpus", settings.corpus or "")
    for name in (*settings.sources, *settings.audiences):
        if not re.fullmatch(r"\w[\w-]*", name):
            raise CorpusMapError(f'{path.name}: name "{name}" may hold letters, digits, _ and -')
    return settings


def corrections_file(
    settings: Settings, config: Path | None, map_root: Path, audience: str | None
) -> Path:
    """The one corrections file of a map. It lies beside the map if that began without settings."""
    beside_map = map_root.with_name(map_root.name + CORRECTIONS_SUFFIX)
    if config is None or (not audience and beside_map.exists()):
        return beside_map
    name = ".".join(filter(None, (config.stem, audience))) + CORRECTIONS_SUFFIX
    return config.resolve().parent / Path(settings.corrections_folder).expanduser() / name


def load_curated(path: Path) -> Curated:
    return _read(path, Curated) if path.exists() else Curated()


def including(settings: Settings, *more: Audience | Curated | None) -> Settings:
    """The settings with more corrections. Of two that rename or retype a name, the later wins."""
    for added in filter(None, more):
        pairs = zip(*map(structs.astuple, (settings.corrections, added.corrections)), strict=True)
        joined = (a | b if isinstance(a, dict) else a + b for a, b in pairs)
        named = dict(zip(Corrections.__struct_fields__, joined, strict=True))
        entities = [*settings.entities, *added.entities]
        settings = structs.replace(settings, corrections=Corrections(**named), entities=entities)
    return settings


def _reject_unknown_keys(value: object, expected: inspect.Type, where: tuple[str, ...]) -> None:
    match expected, value:
        case inspect.StructType(fields=fields), Mapping():
            types = {each.name: each.type for each in fields}
            for key, inner in value.items():
                if key not in types:
                    table = f" in [{'.'.join(where)}]" if where else ""
                    raise ValueError(f'unknown key "{key}"{table}; {did_you_mean(key, types)}')
                _reject_unknown_keys(inner, types[key], (*where, key))
        case inspect.DictType(value_type=kind), Mapping():
            for key, inner in value.items():
                _reject_unknown_keys(inner, kind, (*where, key))
                if isinstance(kind, inspect.StructType):  # msgspec's own message omits the key
                    try:
                        msgspec.convert(inner, kind.cls)
                    except msgspec.ValidationError as error:
                        raise ValueError(f"[{'.'.join((*where, key))}]: {error}") from None
        case inspect.ListType(item_type=kind), list():
            for inner in value:
                _reject_unknown_keys(inner, kind, where)
        case inspect.UnionType(types=kinds), _:
            for kind in kinds:
                _reject_unknown_keys(value, kind, where)
