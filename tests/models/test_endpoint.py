import threading

import pytest
from models.scripted import Json, Raw, Scripted, lists_the_cast, material, reasons, says
from models.sites import Site
from refreshing import refresh_all

from corpusmap_pipeline import CorpusMapError
from corpusmap_pipeline.models import advisers
from corpusmap_pipeline.models.llm import asking, names
from corpusmap_pipeline.models.llm.endpoint import Failed
from corpusmap_pipeline.runs.run import Run
from corpusmap_pipeline.storage.manifest import MapFolder, Revocation

KEY = "an-invented-key-0123456789"


def ask(run: Run, count: int = 1) -> list[str]:
    """For each of so many requests: why it failed, or "ok"."""
    requests = names.requests(((f"Mira Osei, {n}", [n]) for n in range(count)), [])
    return [str(each) if isinstance(each, Failed) else "ok" for each in asking.ask(run, requests)]


def test_no_address_is_taken_from_the_environment(
    site: Site, server: Scripted, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    site.configure('[llm]\nmodel = "small"\nstages = ["pages"]')
    with pytest.raises(CorpusMapError, match="give url and model"), site.run() as run:
        advisers.check(run.project)
    assert not server.requests


def test_only_the_named_variable_gives_the_key(
    site: Site, server: Scripted, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.delenv("CORPUSMAP_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with site.run() as run:
        ask(run, 1)
    site.name_llm(server.url, 'key_variable = "OPENAI_API_KEY"')
    with site.run() as run:
        ask(run, 2)
    assert [each.get("Authorization") for each in server.headers] == [None, f"Bearer {KEY}"]


def test_a_rejected_key_stops_the_build_and_is_kept_nowhere(
    site: Site, server: Scripted, monkeypatch: pytest.MonkeyPatch, capfd: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setenv("CORPUSMAP_API_KEY", KEY)
    server.script = lambda _: Raw(401, f'{{"error": {{"message": "bad key {KEY}"}}}}')
    with pytest.raises(CorpusMapError, match="401; check the key in CORPUSMAP_API_KEY") as raised:
        site.build("llm")
    assert KEY not in f"{raised.value}{capfd.readouterr()}"
    assert not site.on_disk(KEY)


def test_a_redirect_is_not_followed(site: Site, server: Scripted) -> None:
    with Scripted() as other, site.run() as run:
        server.first = [Raw(307, headers={"Location": f"{other.url}/chat/completions"})]
        with pytest.raises(CorpusMapError, match="answered 307"):
            ask(run)
        assert not other.requests


def test_a_local_endpoint_is_reached_without_the_proxy(
    site: Site, server: Scripted, monkeypatch: pytest.MonkeyPatch
) -> None:
    with Scripted() as proxy, site.run() as run:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "example")
        assert ask(run) == ["ok"]
        assert not proxy.requests


@pytest.mark.parametrize("trouble", [Raw(429, headers={"Retry-After": "0"}), Raw(503), None])
def test_a_rate_limit_an_outage_or_a_time_out_is_retried(
    site: Site, server: Scripted, trouble: Raw | None
) -> None:
    site.name_llm(server.url, "" if trouble else "timeout_seconds = 1")
    server.first = [trouble]
    with site.run() as run:
        assert ask(run) == ["ok"]
        assert not advisers.incomplete(run)
    assert len(server.requests) >= 2


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (says('{"things": [{"name": "Mi'), "not the JSON"),
        (says({"entities": []}), "not the JSON"),
        (says({"things": []}, "length"), "cut off"),
        (says(None, refusal="No."), "refused"),
        (says({"things": []}, "content_filter"), "refused"),
        (says(""), "empty"),
        (Raw(200, "<html>"), "no chat completion"),
        (Raw(200, '{"choices": []}'), "no chat completion"),
        (Raw(400, '{"error": {"code": "context_length_exceeded"}}'), "400 context_length"),
        (Raw(429), "answered 429"),
        (None, "did not answer in time"),
    ],
)
def test_a_bad_reply_is_reported_and_asked_for_again_next_run(
    site: Site, server: Scripted, reply: Raw | None, reason: str
) -> None:
    site.name_llm(server.url, "retries = 0" + "\ntimeout_seconds = 0.3" * (reply is None))
    server.first = [reply]
    with site.run() as run:
        assert reason in ask(run)[0]
        assert advisers.incomplete(run)
    site.name_llm(server.url)
    with site.run() as run:
        assert ask(run) == ["ok"]
    assert sum(material(each) != asking.PROBE for each in server.requests) == 2


def test_an_endpoint_that_keeps_failing_is_left_alone(site: Site, server: Scripted) -> None:
    site.name_llm(server.url, "retries = 0\nconcurrency = 1")
    server.script = lambda _: Raw(500)
    with site.run() as run, pytest.raises(CorpusMapError, match="answered 500"):
        ask(run, 100)
    assert len(server.requests) == asking.MOST_UNANSWERED + 1


def test_many_rejected_texts_do_not_stop_the_others(site: Site, server: Scripted) -> None:
    rejected = {f"Mira Osei, {n}" for n in range(25)}
    server.script = lambda each: Raw(400) if material(each) in rejected else lists_the_cast(each)
    for _ in range(2):  # in the second run, only the rejected ones are sent
        with site.run() as run:
            assert ask(run, 30).count("ok") == 5


@pytest.mark.parametrize("reply", [Raw(400), Raw(402), Raw(500), Raw(200, "<html>")])
def test_an_endpoint_that_answers_nothing_fails_the_build_and_leaves_the_map(
    site: Site, server: Scripted, reply: Raw
) -> None:
    def refresh() -> None:
        with site.run("llm") as run:
            refresh_all(run)

    site.name_llm(server.url, "retries = 0")
    refresh()
    good = MapFolder(site.map).published.read_bytes()
    site.write({"loan.md": "The loan was refused by Priya Raman."})
    server.script = lambda _: reply
    with pytest.raises(CorpusMapError, match=f"answered {reply.status}|no chat completion"):
        refresh()
    assert MapFolder(site.map).published.read_bytes() == good


@pytest.mark.parametrize("field", ["max_tokens", "max_completion_tokens"])
def test_the_budget_holds_with_a_limit_among_the_options(
    site: Site, server: Scripted, field: str
) -> None:
    site.name_llm(server.url, f"budget_tokens = 25000\noptions = {{{field} = 10000}}")
    server.script = lambda each: says({"things": []}, usage={"completion_tokens": each[field]})
    with site.run() as run:
        assert ask(run, 9).count("ok") == 2
        assert run.ledger.spent == 20_000


def test_default_settings_suit_a_reasoning_model(site: Site, server: Scripted) -> None:
    server.script = reasons(lists_the_cast)
    with site.run() as run:
        assert ask(run, 9) == ["ok"] * 9
        assert not advisers.incomplete(run)
    site.name_llm(server.url, "budget_tokens = 15000")
    with site.run() as run:
        assert "budget" in ask(run, 10)[-1]
        assert run.ledger.spent <= 15_000


def test_an_option_that_the_user_gave_is_never_dropped(site: Site, server: Scripted) -> None:
    site.name_llm(server.url, "options = {temperature = 0.5}")
    server.script = reasons(lists_the_cast)
    with site.run() as run, pytest.raises(CorpusMapError, match="400 temperature"):
        ask(run)


def test_a_revocation_goes_ahead_without_the_endpoint(site: Site, server: Scripted) -> None:
    server.script = lambda _: Raw(401)
    with site.run() as run:
        run.staging.notes.revoked = Revocation.CERTAIN
        assert all("401" in each for each in ask(run, 9))


def test_a_run_stops_at_its_budget_and_the_next_resumes(site: Site, server: Scripted) -> None:
    site.name_llm(server.url, "budget_tokens = 1000\nreply_tokens = 50")
    with site.run() as run:
        answered = ask(run, 12).count("ok")
        use = advisers.report(run)
        assert advisers.incomplete(run)
    assert 0 < answered < 12
    assert use["model input tokens"] == 100 * answered <= 1000 - 10 * answered
    assert use["model requests held back"] == 12 - answered
    with site.run() as run:
        assert ask(run, 12) == ["ok"] * 12
    assert len(server.requests) == 12


def test_requests_overlap_up_to_the_limit(site: Site, server: Scripted) -> None:
    site.name_llm(server.url, "concurrency = 3")
    together, ahead = threading.Barrier(3, timeout=30), []
    answered: list[Json] = []

    def wait_for_two_more(request: Json) -> Raw:
        ahead.append(len(server.requests) - len(answered))
        together.wait()
        answered.append(request)
        return lists_the_cast(request)

    server.script = wait_for_two_more
    with site.run() as run:
        assert ask(run, 9) == ["ok"] * 9
    assert max(ahead) == 3


def test_the_schema_is_closed_and_options_are_passed_on(site: Site, server: Scripted) -> None:
    site.name_llm(server.url, "options = {max_completion_tokens = 900}")
    with site.run() as run:
        ask(run)
    (request,) = server.requests
    assert request.keys() == {"model", "messages", "max_completion_tokens", "response_format"}
    schema = request["response_format"]["json_schema"]["schema"]
    for part in schema, *schema["$defs"].values():
        assert part["additionalProperties"] is False
        assert part["required"] == list(part["properties"])
