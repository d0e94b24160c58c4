"""Who gets in, and that each token reaches one map only."""

import json
import stat
import subprocess

import httpx2
import pytest
from interfaces.serving import bearer, served
from sites import COMMAND, NOTES, Site

from corpusmap_pipeline import CorpusMapError
from corpusmap_pipeline.interfaces.cli import main
from corpusmap_pipeline.interfaces.server.app import LARGEST_BODY, application
from corpusmap_pipeline.interfaces.server.tokens import Tokens
from corpusmap_pipeline.runs.project import locate

SETTINGS = """
[sources.all]
path = "."
restrict = { "hr/" = ["hr"], "legal/" = ["legal"] }
[audiences.hr]
groups = ["hr"]
[audiences.legal]
groups = ["legal"]
"""
# By audience: a person whom only its documents name, and a word that no request holds.
PLANTED = {"hr": ("Wenna Quillfeather", "marzipan"), "legal": ("Osric Thornbury", "zeppelin")}
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("team")).write(NOTES)
    for audience, (person, word) in PLANTED.items():
        site.write(
            {
                f"{audience}/one.md": f"The {word} claim was approved by {person} and Mira Osei.",
                f"{audience}/two.md": f"We asked {person} to keep the {word} claim quiet.",
            }
        )
    site.configure(SETTINGS)
    for audience in None, *PLANTED:
        site.refresh(audience=audience)
    return site


@pytest.fixture
def server(team):
    with served(team.map, allowed_hosts=["maps.example"]) as running:
        yield running
    running.tokens.path.unlink(missing_ok=True)


def everything(server, team, token, audience):
    """All that a token gets for asking after an audience's documents in every way."""
    person = PLANTED[audience][0]
    page = f"entities/person/{person.lower().replace(' ', '-')}"
    folder = team.home / f"corpus-map-{audience}"
    addresses = [
        *("/", "/review", "/entities/person", "/entities/person/mira-osei", f"/{page}"),
        *(f"/search?q={person}", "/search?q=approved+claim", f"/search?entity={person}"),
        *(f"/search?q=claim&audience={audience}&map={folder}", "/search?since=2000"),
        *(f"/documents/{audience}/one.md", f"/documents/..%2Fcorpus%2F{audience}%2Fone.md"),
        f"/entities/..%2F..%2F{folder.name}%2Fentities%2Fperson/{page.rpartition('/')[2]}",
        f"/static/..%2F{folder.name}%2Findex.md",
    ]
    names = person, f"{audience}/one.md", f"../{folder.name}/{page}.md", f"{folder}/{page}.md"
    calls = [
        ("search", {"question": f"what did {person} approve"}),
        *(("read", {"names": [name]}) for name in (*names, f"../corpus/{audience}/one.md")),
        ("entities", {"document": f"{audience}/one.md"}),
        ("sql", {"query": "SELECT text FROM documents"}),
        ("sql", {"query": f"FROM read_text('{team.corpus}/{audience}/one.md')"}),
        ("sql", {"query": f"FROM read_parquet('{folder}/.corpusmap/data/contents*')"}),
    ]
    return [server.get(each, token).text for each in addresses] + server.call(token, *calls)


def test_a_token_reaches_its_own_audience_and_nothing_of_another(server, team):
    for own in None, *PLANTED:
        token = server.tokens.make(f"reader {own}", own, may_curate=True)
        for audience, (_, word) in PLANTED.items():
            revealing = [each for each in everything(server, team, token, audience) if word in each]
            assert len(revealing) > 8 if audience == own else not revealing


def test_a_withheld_address_is_answered_like_one_that_never_existed(server):
    token = server.tokens.make("mira", "legal")
    for withheld, absent in [
        ("/documents/hr/one.md", "/documents/hr/nine.md"),
        ("/entities/person/wenna-quillfeather", "/entities/person/wenna-inkwell"),
    ]:
        one, other = server.get(withheld, token), server.get(absent, token)
        assert (one.status_code, one.text) == (404, other.text)


def test_once_a_token_exists_every_request_needs_one_even_after_it_is_revoked(server):
    def statuses(token):
        pages = "/", "/search?q=loan", "/documents/notes/loan.md", "/review", "/nowhere"
        posted = server.http.post("/mcp", json=PING, headers=bearer(token))
        return {posted.status_code, *(server.get(each, token).status_code for each in pages)}

    assert 401 not in statuses(None)
    token = server.tokens.make("mira")
    assert statuses(None) == statuses(token[:-1]) == {401}
    assert server.correct("suppress", "Mira Osei").status_code == 401
    assert 401 not in statuses(token)
    server.tokens.revoke("mira")
    assert statuses(token) == statuses(None) == {401}
    server.tokens.path.unlink()
    assert statuses(None) == {401}


def test_signing_in_leads_on_to_the_address_and_lasts_until_revocation(server):
    token, wanted = server.tokens.make("mira"), "/search?q=loan"
    assert f'name="back" value="{wanted}"' in server.get(wanted).text
    assert server.http.post("/sign-in", data={"token": "wrong"}).status_code == 401
    reply = server.http.post("/sign-in", data={"token": f" {token}\n", "back": wanted})
    assert reply.headers["location"] == wanted
    assert "HttpOnly; " in reply.headers["set-cookie"]
    assert "Halden Bank" in server.page(wanted).text()
    assert server.http.post("/mcp", json=PING).status_code == 401, "MCP takes no cookie"
    server.http.post("/sign-out")
    assert server.get(wanted).status_code == 401
    server.http.post("/sign-in", data={"token": token})
    server.tokens.revoke("mira")
    assert server.get(wanted).status_code == 401


@pytest.mark.parametrize(
    "back", ["//else.example", "/\\else.example", "http://else.example", "/\t/"]
)
def test_a_form_cannot_send_its_user_to_another_site(server, back):
    form = {"token": server.tokens.make("mira"), "back": back}
    assert server.http.post("/sign-in", data=form).headers["location"] == "/"


def test_host_and_origin_are_checked(server):
    def status(token=None, **headers):
        return server.get("/", token, **headers).status_code

    assert status(host="localhost:8000") == status(origin=server.address) == 200
    assert status(host="rebound.example") == status(host="maps.example") == 421
    assert status(**{"x-forwarded-for": "192.0.2.7"}) == 421, "a proxy's visitors are not local"
    assert status(origin="http://else.example") == status(origin="null") == 403
    assert status(origin="http://127.0.0.1:1") == 403
    assert status(host="localhost:x") == status(host="[") == 400
    token = server.tokens.make("mira")
    assert status(token, host="Maps.example", origin="https://maps.example") == 200
    assert status(token, host="rebound.example") == 421
    posted = server.http.post("/mcp", json=PING, headers={"origin": "null", **bearer(token)})
    assert posted.status_code == 403


def test_oversized_requests_are_refused(server):
    assert server.get(f"/search?q={'a' * 17_000}").status_code == 414
    assert "too long" in server.page(f"/search?q={'a+' * 2000}").text()
    for path in "/mcp", "/corrections", "/sign-in":
        assert server.http.post(path, content=b"a" * (LARGEST_BODY + 1)).status_code == 413


def test_a_damaged_file_of_tokens_lets_nobody_in(server):
    token = server.tokens.make("mira")
    server.tokens.path.write_text("[{")
    assert server.get("/", token).status_code == server.get("/").status_code == 503


def test_a_token_stops_when_its_audience_leaves_the_settings(server, team):
    token, kept = server.tokens.make("mira", "legal"), server.tokens.make("tomas", "hr")
    try:
        team.configure(SETTINGS + "typo")
        assert server.get("/", token).status_code == 200
        team.configure(SETTINGS.partition("[audiences.legal]")[0])
        assert [server.get("/", each).status_code for each in (token, kept)] == [503, 200]
    finally:
        team.configure(SETTINGS)


def test_a_folder_that_was_built_for_another_audience_is_not_served(server, team):
    token = server.tokens.make("mira", "hr")
    swapped = SETTINGS.replace('["hr"]\n', '["hr"]\nmap = "corpus-map-legal"\n')
    try:
        team.configure(swapped + 'map = "corpus-map-hr"\n')
        reply = server.get("/search?q=claim", token)
        assert reply.status_code == 503
        assert "legal" not in reply.text
    finally:
        team.configure(SETTINGS)


def test_without_tokens_neither_another_address_nor_an_audience_is_served(team):
    project = locate(None, team.map)
    with pytest.raises(CorpusMapError, match="run corpusmap token NAME first"):
        application(project, Tokens.of(team.map), "0.0.0.0")
    closed = locate(None, team.home / "corpus-map-hr")
    with pytest.raises(CorpusMapError, match="only with tokens"):
        application(closed, Tokens.of(closed.folder.root))


def test_the_command_makes_lists_and_revokes_tokens_and_stores_only_hashes(team, tmp_path, capsys):
    def run(*arguments):
        status = main(["token", *arguments, "--map", str(team.map), "--tokens", str(file)])
        return status, "".join(capsys.readouterr())

    file = tmp_path / "tokens"
    token = run("mira", "--audience", "hr", "--curator")[1].split()[-1]
    assert Tokens(file).grant_of(token).audience == "hr"
    assert token[-20:] not in file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "mira  reads and corrects the map of audience hr" in run()[1]
    for arguments, cause in [
        (["mira"], "revoke it first"),
        (["tomas", "--audience", "legl"], 'did you mean "legal"'),
        (["tomas", "--audience", ""], "no [audiences.]"),
        (["mirra", "--revoke"], 'did you mean "mira"'),
        (["<b>"], "cannot name a token"),
    ]:
        status, printed = run(*arguments)
        assert status == 1
        assert cause in printed
    assert run("mira", "--revoke", "--config", "missing.toml")[0] == 0
    assert json.loads(file.read_text()) == []


@pytest.mark.system
def test_the_command_serves_until_it_is_stopped(team):
    arguments = [*COMMAND, "serve", "--map", str(team.map), "--port"]
    with subprocess.Popen([*arguments, "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[1]
            assert "Halden Bank" in httpx2.get(f"{address}search?q=loan", trust_env=False).text
            port = address.rstrip("/").rpartition(":")[2]
            second = subprocess.run([*arguments, port], capture_output=True, text=True, timeout=60)
            assert "give another --host or --port" in second.stderr
        finally:
            process.terminate()


@pytest.mark.parametrize("command", [["serve"], ["token", "mira"], ["token", "mira", "--revoke"]])
def test_a_forgotten_map_option_is_named_as_the_cause(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(command) == 1
    assert "--map" in capsys.readouterr().err
    assert not Tokens.of(tmp_path / "corpus-map").are_in_use
