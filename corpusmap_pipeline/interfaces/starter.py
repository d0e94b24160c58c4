"""A first settings file for a corpus."""

import json
from pathlib import Path

from jinja2 import Environment, PackageLoader

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.names.filenames import slug
from corpusmap_pipeline.paths import relative
from corpusmap_pipeline.stages.documents.walking import passed_over


def write_settings(corpus: Path, path: Path) -> list[str]:
    if not corpus.is_dir():
        raise CorpusMapError(f"{corpus}: no such folder")
    if path.exists():
        raise CorpusMapError(f"{path} exists already; edit it, or name another with --config")
    entries = [each for each in sorted(corpus.iterdir()) if not passed_over(each.name)]
    folders = [
        each.name
        for each in entries
        if each.is_dir() and not each.is_symlink() and not (each / ".corpusmap").exists()
    ]
    sources: dict[str, str] = {}
    # The last source takes loose files, and any folder that is added later.
    for folder in *folders, ".":
        name = slug(folder) if folder != "." else "other"
        while name in sources:
            name += "_"
        sources[name] = folder
    environment = Environment(
        loader=PackageLoader("corpusmap_pipeline.templates", ""), trim_blocks=True
    )
    environment.filters["string"] = lambda text: json.dumps(text, ensure_ascii=False)
    text = environment.get_template("corpusmap.toml.jinja").render(
        corpus=relative(corpus.resolve(), path.resolve().parent),
        sources=sources,
    )
    path.write_text(f"{text}\n", encoding="utf-8")
    return list(sources)
