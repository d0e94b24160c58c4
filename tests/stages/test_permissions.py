"""An audience's map is the map of the documents that it may read, and holds nothing of the rest."""

import json
import os
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st
from sites import NOTES, Site, holding, jsonl, state

from corpusmap_pipeline import open_map
from corpusmap_pipeline.interfaces.reports.status import status
from corpusmap_pipeline.storage.manifest import MapFolder

WAYS = ("record", "pattern", "source", "slack", "folder")
GROUPS = ("hr", "legal")


class Secret(NamedTuple):
    """Three documents about a planted name, and the way in which they are restricted."""

    way: str
    readers: str | None

    def word(self, number: int) -> str:
        return f"Quor{'abcdefgh'[number]}vex"


def lay_out(site: Site, secrets: list[Secret], group: str, only: set[int] | None = None) -> None:
    """With `only`, just these secrets, in the same places but under no restriction in settings."""
    files: dict[str, str] = defaultdict(str, NOTES)
    restrict, sources = {}, {"all": 'path = "."'}
    listings: dict[str, list[object]] = {"channels": [{"id": "C9", "name": "ops"}], "groups": []}
    for at, secret in enumerate(secrets):
        word, (way, readers) = secret.word(at), secret
        folder = f"closed-{readers}" if way == "folder" and readers else f"part{at}"
        if way == "source":
            files[f"{folder}/.keep"] = ""
            sources[folder] = f'path = "{folder}"'
        if only is not None and at not in only:
            continue
        if way == "source" and readers and only is None:
            sources[folder] += f'\nreaders = ["{readers}"]'
        if way in ("pattern", "folder") and readers and only is None:
            restrict[f"{folder}/"] = readers
        if way == "slack":
            channel = {"id": f"C{at}", "name": word.lower(), "members": [readers or "hr"]}
            listings["groups" if readers else "channels"].append(channel)
        for n in range(3):
            text = f"Deal {n} with Mira Osei was signed by Anna {word} of {word} Holdings."
            if way == "record":
                limit = {"readers": [readers]} if readers else {}
                files["mixed.jsonl"] += jsonl({"_id": f"{word}{n}", "text": text, **limit})
            elif way == "slack":
                said = {"type": "message", "user": "U1", "ts": f"177{n}460000.1", "text": text}
                files[f"slack/{word.lower()}/2026-03-0{n + 1}.json"] = json.dumps([said])
            else:
                files[f"{folder}/{word}-{n}.md"] = text
                files[f"{folder}/{word}.bin"] = "a file that is skipped"
    files["mixed.jsonl"] += jsonl({"_id": "open", "text": "Tomas Novak agreed."})
    files |= {f"slack/{name}.json": json.dumps(entries) for name, entries in listings.items()}
    shutil.rmtree(site.corpus)
    site.write(files)
    rules = ", ".join(f'"{pattern}" = ["{readers}"]' for pattern, readers in restrict.items())
    sources["all"] += f"\nrestrict = {{ {rules} }}"
    tables = "".join(f"[sources.{name}]\n{body}\n" for name, body in sources.items())
    site.configure(f'{tables}[audiences.team]\ngroups = ["{group}"]\n')


def everything(root: Path) -> object:
    counts = status(MapFolder(root))[2]
    return state(root), open_map(root).table("catalog").rows(), counts


def check(site: Site, secrets: list[Secret], group: str, same_catalog: bool) -> None:
    for audience, name in (None, "corpus-map"), ("team", "corpus-map-team"):
        admitted = (None, audience and group)
        visible = {at for at, each in enumerate(secrets) if each.readers in admitted}
        site.refresh(audience=audience)
        for at, secret in enumerate(secrets):
            assert bool(holding(site.home / name, secret.word(at))) == (at in visible)
        if same_catalog or audience is None:
            alone = Site(Path(tempfile.mkdtemp(dir=site.home.parent)))
            lay_out(alone, secrets, group, only=visible)
            alone.refresh(audience=audience)
            assert everything(site.home / name) == everything(alone.home / name)


readers = st.sampled_from([None, *GROUPS])


@pytest.mark.system
@settings(
    max_examples=int(os.environ.get("PERMISSION_EXAMPLES", 1)),
    derandomize=True,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(
        st.tuples(st.sampled_from(WAYS), readers, st.sampled_from(GROUPS)), min_size=2, max_size=6
    ),
    st.sampled_from(GROUPS),
)
@example([(way, None, "legal") for way in WAYS], "hr")
@example([(way, "hr", "legal") for way in WAYS], "hr")
@example([("record", "hr", "hr"), ("slack", "hr", "hr"), ("source", "hr", "hr")], "legal")
def test_each_map_is_that_of_its_own_documents_also_after_revocations(
    plans: list[tuple[str, str | None, str]], later_group: str
) -> None:
    before = [Secret(way, first) for way, first, _ in plans]
    after = [Secret(way, second) for way, _, second in plans]
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder, "home"))
        lay_out(site, before, "hr")
        check(site, before, "hr", same_catalog=True)
        lay_out(site, after, later_group)
        # A map that only gains documents keeps its frozen catalog.
        loses = any(first in (None, "hr") and then != later_group for _, first, then in plans)
        check(site, after, later_group, same_catalog=loses)
