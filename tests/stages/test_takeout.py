"""A refresh follows the members of a Google Chat conversation, on disk and in a bucket."""

import json
import os

import pytest
from buckets import Bucket
from sites import Site, holding

FOLDER = "chat/Google Chat/Groups/DM a"
MESSAGE = {"creator": {"name": "Jon Li"}, "created_date": "2026-03-02", "topic_id": "t"}


def members(address):
    return {f"{FOLDER}/group_info.json": json.dumps({"members": [{"email": address}]})}


@pytest.fixture(params=["disk", "bucket"])
def store(request, site: Site, monkeypatch):
    """What to write files to, and the source's path."""
    if request.param == "disk":
        yield site, "chat"
        return
    bucket = Bucket()
    for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
        monkeypatch.delenv(name)
    for name, value in bucket.environment.items():
        monkeypatch.setenv(name, value)
    yield bucket, "s3://records/chat"
    bucket.stop()


def test_a_member_who_leaves_loses_the_conversation(site: Site, store) -> None:
    files, path = store
    site.configure(f'[sources.chat]\npath = "{path}"\n[audiences.jon]\ngroups = ["jon@x.org"]\n')
    messages = json.dumps({"messages": [MESSAGE | {"text": "We buy Quillfeather."}]})
    files.write({f"{FOLDER}/messages.json": messages, "chat/note.md": "Lunch is at noon."})
    files.write(members("jon@x.org"))
    site.refresh()
    site.refresh(audience="jon")
    own = site.home / "corpus-map-jon"
    assert holding(own, "Quillfeather") and not holding(site.map, "Quillfeather")
    files.write(members("ann@x.org"))
    site.refresh(audience="jon")
    assert not holding(own, "Quillfeather")
