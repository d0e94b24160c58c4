import io
import json
import os
import stat
import sys
import tempfile
import zipfile
from dataclasses import replace

import pytest
from buckets import KEY_ID, SECRET, Bucket, error
from sites import NOTES, QUESTIONS, Site, holding, jsonl, state
from werkzeug import Response

from corpusmap_pipeline import CorpusMapError, open_map
from corpusmap_pipeline.runs.project import locate
from corpusmap_pipeline.runs.run import Options, open_run
from corpusmap_pipeline.stages.documents import intake, s3, stage, versions
from corpusmap_pipeline.storage.tables import DOCUMENTS

pytestmark = pytest.mark.system

SOURCE = '[sources.notes]\npath = "s3://records/notes"\n'
MAIL = "From: Priya Raman <pr@halden.example>\nSubject: Loan\nMessage-ID: <1@x>\n\nIt is approved."


def said(text):
    return json.dumps([{"type": "message", "user": "U1", "ts": "1772460000.0", "text": text}])


SLACK = {
    "notes/chat/users.json": '[{"id": "U1", "name": "mira", "profile": {"real_name": "Mira"}}]',
    "notes/chat/channels.json": '[{"id": "C1", "name": "general", "is_general": true}]',
    "notes/chat/general/2026-03-02.json": said("The Larkspur service is late."),
}
PRIVATE_SLACK = {
    "notes/chat/groups.json": '[{"id": "G1", "name": "board", "members": ["U1"]}]',
    "notes/chat/board/2026-03-02.json": said("We buy Quillfeather."),
    "notes/chat/__uploads/F1/terms.txt": "The terms for Quillfeather.",
}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.fixture
def bucket(monkeypatch):
    made = Bucket()
    for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
        monkeypatch.delenv(name)
    for name, value in made.environment.items():
        monkeypatch.setenv(name, value)
    made.write(NOTES)
    yield made
    made.stop()


@pytest.fixture
def temp(tmp_path, monkeypatch):
    (folder := tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def site(tmp_path, bucket, temp):
    made = Site(tmp_path / "home")
    made.configure(SOURCE)
    return made


def skipped(site):
    return dict(open_map(site.map).sql("SELECT path, reason FROM skipped").rows())


def text_of(site, doc_id):
    return dict(open_map(site.map).sql("SELECT doc_id, text FROM documents").rows())[doc_id]


def second_page_fails(request):
    return error(500, "InternalError") if "continuation-token" in request.args else None


def second_page_is_no_listing(request):
    return Response("<html>Sign in</html>") if "continuation-token" in request.args else None


def denied(key):
    return lambda request: error(403, "AccessDenied") if request.path.endswith(key) else None


def test_a_bucket_gives_the_same_entities_and_hits_as_a_folder(site, bucket, tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "DOWNLOAD_BYTES", 200)
    files = NOTES | SLACK | PRIVATE_SLACK
    files |= {
        "notes/mail/loan.eml": MAIL,
        "notes/mail/Trash/old.eml": MAIL.replace("approved", "refused"),
        "notes/tickets.jsonl": jsonl({"_id": "SUP-12", "text": "Tomas Novak is on it."}),
        "notes/old.zip": zipped({"plan.md": "Mira Osei planned the Larkspur service."}),
        "notes/odd name #1 [é]+%20?*.md": "Priya Raman wrote to Northwind Logistics.",
        "notes/.hidden/draft.md": "Tomas Novak drafted this.",
        "notes/film.mov": b"\0\1\2",
        "notes/empty.md": "",
    }
    bucket.write(files | {"notes-old/other.md": "A prefix is a whole folder's name."})
    local = Site(tmp_path / "local").write(files)
    local.configure('[sources.notes]\npath = "notes"\n')

    def view(site):
        site.refresh()
        opened = open_map(site.map)
        queries = (
            "SELECT doc_id, title, author, date, text FROM documents",
            "FROM registry",
            "SELECT * EXCLUDE doc FROM links",
            "FROM skipped",
        )
        hits = [[hit.doc_ids for hit in opened.search(each).hits] for each in QUESTIONS]
        return [opened.sql(f"{query} ORDER BY ALL").rows() for query in queries] + hits

    found = view(site)
    assert found == view(local)
    assert all(found)
    assert not holding(site.map, "Quillfeather")


def test_an_object_is_copied_and_cites_its_address(site):
    site.refresh()
    query = "SELECT path, address, in_place FROM documents WHERE doc_id = 'notes/loan.md'"
    path, address, in_place = open_map(site.map).sql(query).row(0)
    assert (path, address) == ("documents/notes/loan.md", "s3://records/notes/loan.md")
    assert not in_place
    assert (site.map / path).read_text() == f"{NOTES['notes/loan.md']}\n\nSource: {address}\n"
    assert not holding(site.map, KEY_ID) and not holding(site.map, SECRET)


def test_a_refresh_downloads_only_what_changed_and_equals_a_rebuild(site, bucket):
    bucket.write(SLACK)
    site.refresh()
    assert bucket.touched() == {*NOTES, *SLACK}
    bucket.write({"notes/loan.md": NOTES["notes/loan.md"]})
    site.refresh()
    assert len(bucket.requests) == 5  # the listing's pages
    assert bucket.touched() == set()

    same_size = NOTES["notes/audit.md"].replace("led", "run")
    bucket.write({"notes/audit.md": same_size, "notes/new.md": "Mira Osei left Halden Bank."})
    bucket.delete("notes/launch.md")
    site.refresh()
    assert bucket.touched() == {"notes/audit.md", "notes/new.md"}
    assert text_of(site, "notes/audit.md") == same_size
    assert state(site.map) == state(site.rebuilt())


def test_a_channel_that_turns_private_leaves_though_its_days_are_the_same(site, bucket):
    bucket.write(SLACK)
    site.refresh()
    assert holding(site.map, "is late")
    listing = '[{"id": "C1", "name": "general", "is_private": true, "creator": "U1"}]'
    bucket.write({"notes/chat/channels.json": listing})
    site.refresh()
    assert not holding(site.map, "is late")


def test_an_upload_is_not_read_without_the_listings_of_its_export(site, bucket):
    bucket.write(SLACK | PRIVATE_SLACK)
    bucket.intercept = denied("s.json")
    site.refresh()
    assert site.doc_ids() == {*NOTES}
    assert not holding(site.map, "Quillfeather")
    assert not holding(site.map, "terms.txt")


def test_direct_messages_as_text_are_known_by_their_neighbours(site, bucket):
    chat = "[2026-03-02 14:05] mira: We buy Quillfeather."
    bucket.write({"notes/chat/dms/mira.txt": chat, "notes/chat/files/a.md": "Quillfeather"})
    site.refresh()
    bucket.write({"notes/chat/files/b.md": "More on Quillfeather."})
    site.refresh()
    assert not holding(site.map, "Quillfeather")


@pytest.mark.parametrize(
    "fault", [second_page_fails, second_page_is_no_listing, denied("/records")]
)
def test_a_failed_listing_is_never_taken_for_deletions(site, bucket, temp, fault):
    site.refresh()
    before, bucket.intercept = state(site.map), fault
    with pytest.raises(CorpusMapError, match=r'"notes" \(s3://records/notes\) cannot be listed'):
        site.refresh(allow_deletions=True)
    assert state(site.map) == before
    assert not any(temp.iterdir())


def test_an_outage_holds_up_no_revocation_and_removes_nothing_else(site, bucket):
    site.write({"local/loan.md": "We buy Quillfeather.", "local/menu.md": "Soup on Mondays."})
    settings = f'{SOURCE}[sources.local]\npath = "local"\n'
    site.configure(settings)
    site.refresh()
    bucket.intercept = second_page_fails
    assert "cannot be listed" in site.build(sources=["local"]).warnings[0]
    site.configure(settings + 'restrict = { "loan.md" = ["board"] }')
    with pytest.raises(CorpusMapError, match="cannot be listed"):
        site.refresh()
    assert site.doc_ids() == {*NOTES, "local/menu.md"}


def test_an_emptied_prefix_needs_confirming(site, bucket):
    site.refresh()
    bucket.delete(*NOTES)
    with pytest.raises(CorpusMapError, match=r"is missing \(s3://records/notes\)"):
        site.refresh()


def test_an_object_that_is_denied_keeps_its_text_and_is_tried_again(site, bucket):
    site.refresh()
    bucket.write({"notes/loan.md": "The loan was refused."})
    bucket.intercept = denied("loan.md")
    site.refresh()
    assert "access is denied" in skipped(site)["notes/loan.md"]
    assert text_of(site, "notes/loan.md") == NOTES["notes/loan.md"]
    bucket.intercept = lambda _: None
    site.refresh()
    assert text_of(site, "notes/loan.md") == "The loan was refused."


def test_a_store_that_fails_during_the_downloads_stops_the_run(site, bucket):
    bucket.write(SLACK | PRIVATE_SLACK)
    site.refresh()
    before = state(site.map)
    bucket.write({f"notes/{number}.md": "Soup on Mondays." for number in range(100)})
    bucket.write({"notes/chat/users.json": "[]", "notes/loan.md": "The loan was refused."})
    bucket.touched()
    bucket.page_size = 1000
    bucket.intercept = lambda each: None if each.args else error(500, "InternalError")
    with pytest.raises(CorpusMapError, match="cannot be downloaded"):
        site.refresh()
    assert len(bucket.touched()) < 50
    assert state(site.map) == before


@pytest.mark.parametrize("method", ["HEAD", "GET"])
def test_an_object_that_changes_after_the_listing_is_not_read(site, bucket, method):
    def rewrite(request):
        if request.method == method and request.path.endswith("loan.md"):
            bucket.write({"notes/loan.md": NOTES["notes/loan.md"].upper()})

    bucket.intercept = rewrite
    site.refresh()
    assert skipped(site) == {"notes/loan.md": "changed while it was being read"}


def test_restricted_and_excluded_objects_are_never_downloaded(site, bucket):
    secret = {f"notes/{each}/deal.md": "We buy Quillfeather." for each in ("hr", "board", "tmp")}
    bucket.write(secret)
    site.configure(
        f'{SOURCE}restrict = {{ "board/" = ["board"] }}\nexclude = ["tmp/"]\n'
        '[sources.hr]\npath = "s3://records/notes/hr/"\nreaders = ["hr"]\n'
        '[audiences.hr]\ngroups = ["hr"]\n'
    )
    site.refresh()
    assert bucket.touched() == {*NOTES}
    assert not holding(site.map, "deal")
    site.refresh(audience="hr")
    assert bucket.touched() == {"notes/hr/deal.md"}  # the rest is copied from the other map


def test_an_object_that_moves_behind_a_restriction_is_revoked(site, bucket):
    bucket.write({"notes/hr/pay.md": "Pay.", "notes/deal.md": "We buy Quillfeather."})
    site.configure(f'{SOURCE}restrict = {{ "hr/" = ["hr"] }}')
    site.refresh()
    bucket.delete("notes/deal.md")
    bucket.write({"notes/hr/renamed.md": "We buy Quillfeather.", "notes/film.mov": b"\0"})
    with pytest.raises(CorpusMapError, match="strict"):
        site.refresh(strict=True)
    assert not holding(site.map, "Quillfeather")


def test_a_restriction_reaches_into_an_archive(site, bucket):
    bucket.write({"notes/old.zip": zipped({"hr/deal.md": "Quillfeather", "menu.md": "Soup."})})
    site.configure(f'{SOURCE}restrict = {{ "hr/" = ["hr"] }}')
    site.refresh()
    assert site.doc_ids() - {*NOTES} == {"notes/old.zip#menu.md"}


def test_downloads_are_private_and_never_under_the_map(site, bucket, temp):
    password = "Tr0ub4dor-and-3"
    records = {"text": "We buy Quillfeather.", "readers": "board"}, {"text": "Soup on Mondays."}
    bucket.write({"notes/a.jsonl": jsonl(*records), "notes/db.md": f"password: {password}"})
    killed = locate(None, site.map, site.config).downloads
    killed.mkdir()
    modes = set()
    bucket.intercept = lambda _: modes.update(
        stat.S_IMODE(each.stat().st_mode) for each in temp.iterdir()
    )
    site.refresh()
    assert modes == {0o700}
    assert not any(temp.iterdir())
    assert not holding(site.map, "Quillfeather") and not holding(site.map, password)


def test_an_opened_map_holds_a_bucket_only_where_the_settings_say_so(site):
    site.configure(f'readable_by = "everyone"\n{SOURCE}readable_by = "everyone"')
    site.refresh()
    assert site.doc_ids() == {*NOTES}
    site.configure(f'readable_by = "everyone"\n{SOURCE}readable_by = "group"')
    assert 'add readable_by = "everyone" to [sources.notes]' in site.build().warnings[0]
    assert not holding(site.map, "Halden")


def test_keys_that_no_file_can_have_are_listed_and_stay_in_the_folder(site, bucket, tmp_path):
    odd = ["notes/../../../out.md", "notes/a", f"notes/{'n' * 300}.md"]
    markers = {"notes/": "", "notes/a/": "", "notes/b": ""}
    readable = ["notes/a/x.md", "notes/b//y.md"]
    bucket.write(markers | dict.fromkeys([*odd, *readable, "notes/hr/../z.md"], "Soup."))
    bucket.write({"notes/hr/pay.md": "Pay."})
    site.configure(f'{SOURCE}restrict = {{ "hr/" = ["hr"] }}')
    site.refresh()
    assert skipped(site) == dict.fromkeys(odd, "its key cannot be a file's name")
    assert site.doc_ids() - {*NOTES} == {"notes/a/x.md", "notes/b/y.md"}
    assert not list(tmp_path.rglob("out.md"))


def test_only_the_start_of_an_object_that_is_too_large_is_downloaded(site, bucket, monkeypatch):
    limits = replace(versions.LIMITS, file_bytes=5_000)
    monkeypatch.setattr(versions, "LIMITS", limits)
    monkeypatch.setattr("corpusmap_pipeline.readers.formats.LIMITS", limits)
    monkeypatch.setattr(s3, "BLOCK_BYTES", 4_096)
    lines = jsonl(*({"_id": f"t{n}", "text": "Soup. " * 200} for n in range(10)))
    bucket.write({"notes/long.md": "Soup. " * 2_000, "notes/long.jsonl": lines})
    site.refresh()
    assert bucket.requests.count(("GET", "notes/long.md")) == 1
    assert [*skipped(site)] == ["notes/long.md"] and "too large" in skipped(site)["notes/long.md"]
    assert "t9" in site.doc_ids()


@pytest.mark.parametrize(
    ("path", "doc_id"),
    [("s3://records/notes/loan.md", "all/loan.md"), ("S3://records", "all/notes/loan.md")],
)
def test_a_source_may_be_one_object_or_a_whole_bucket(site, path, doc_id):
    site.configure(f'[sources.all]\npath = "{path}"')
    site.refresh()
    addresses = dict(open_map(site.map).sql("SELECT doc_id, address FROM documents").rows())
    assert addresses[doc_id] == "s3://records/notes/loan.md"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('path = "s3://absent/notes"', "cannot be listed: .*bucket does not exist"),
        ('path = "s3://records/typo"', r"no object has this prefix \(s3://records/typo\)"),
        ('path = "s3://"', "s3://BUCKET/PREFIX"),
        ('path = "s3://records/../notes"', "s3://BUCKET/PREFIX"),
        (f'path = "s3://id:{SECRET}@records/notes"', "credentials"),
        ('path = "gs://records/notes"', "s3://BUCKET/PREFIX"),
        ('path = "notes"\nreadable_by = "group"', "only for a source in an object store"),
    ],
)
def test_a_wrong_address_is_explained(site, settings, message):
    site.configure(f"[sources.notes]\n{settings}")
    with pytest.raises(CorpusMapError, match=message) as raised:
        site.refresh()
    assert SECRET not in str(raised.value)


def test_an_address_is_no_corpus_and_no_map(site):
    for arguments in ("s3://records/notes", site.map), (site.corpus, "s3://records/map"):
        with pytest.raises(CorpusMapError, match=r"\[sources.NAME\]"):
            locate(*arguments)


def test_objects_are_read_here_though_there_is_a_cluster(site):
    site.configure(f'{SOURCE}[workers]\nscheduler = "no-such-protocol://cluster"')
    with open_run(locate(None, site.map, site.config), Options()) as run:
        stage.refresh(run, ["notes"])
        assert set(run.staging.read(DOCUMENTS)["doc_id"]) == {*NOTES}


def test_the_missing_extra_is_named(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "s3fs", None)
    with pytest.raises(CorpusMapError, match='"s3" extra'):
        site.refresh()
