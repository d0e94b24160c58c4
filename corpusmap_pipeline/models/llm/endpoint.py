"""One chat request to the endpoint that the settings name. No other address is ever used."""

import os
import re
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

import msgspec
import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ReadTimeoutError
from urllib3.util import Retry

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.settings import Llm

BYTES_PER_TOKEN = 3  # prose runs to 4 or more, and code and JSON to fewer
LONGEST_WAIT_SECONDS = 120
PASSING = (408, 409, 429, 500, 502, 503, 504, 529)
REMEDIES = {
    401: "check the key in {key_variable}",
    403: "check the key in {key_variable}",
    404: "check url (it usually ends in /v1) and model in [llm]",
    **dict.fromkeys((301, 302, 303, 307, 308), "give the address that it leads to as url in [llm]"),
}
Message = Mapping[str, object]


class Failed(CorpusMapError):
    """This request came to nothing. The message holds nothing that was sent or replied."""


class Unanswered(Failed):
    """The endpoint was busy or silent through every retry."""


class Unusable(Failed):
    """No other request will fare better."""


class Function(msgspec.Struct):
    name: str
    arguments: str = "{}"


class ToolCall(msgspec.Struct):
    function: Function
    id: str = ""
    type: str = "function"


class Said(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[ToolCall] | None = None


class Choice(msgspec.Struct):
    message: Said
    finish_reason: str | None = None


class Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(msgspec.Struct):
    choices: list[Choice]
    usage: Usage | None = None


def check(settings: Llm) -> None:
    if not (settings.url and settings.model):
        raise CorpusMapError(
            "no LLM is named; give url and model under [llm] in corpusmap.toml, "
            'such as url = "http://127.0.0.1:8080/v1"'
        )
    key = os.environ.get(settings.key_variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise CorpusMapError(f"{settings.key_variable} holds characters that no key has")


def tokens_in(content: object) -> int:
    """An estimate, as the endpoint's tokeniser is not known."""
    return len(msgspec.json.encode(content)) // BYTES_PER_TOKEN


def text_of(choice: Choice) -> str:
    """The reply, if it is a whole one."""
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise Failed("the model refused")
    if choice.finish_reason == "length":
        raise Failed("the reply was cut off; raise reply_tokens in [llm]")
    if not (choice.message.content or "").strip():
        raise Failed("the reply was empty")
    return choice.message.content or ""


class Endpoint(requests.Session):
    def __init__(self, settings: Llm) -> None:
        check(settings)
        super().__init__()
        self.settings, address = settings, urlsplit(settings.url or "")
        self.url = address._replace(path=f"{address.path.rstrip('/')}/chat/completions").geturl()
        self.host = address.netloc.rpartition("@")[2]
        # Text meant for this machine must not go out to a proxy.
        self.trust_env = not re.fullmatch(r"localhost|127\.[\d.]+|::1", address.hostname or "")
        self.auth = self._authorise
        retry = Retry(
            settings.retries,
            allowed_methods=None,
            status_forcelist=PASSING,
            backoff_factor=1,
            retry_after_max=LONGEST_WAIT_SECONDS,
            raise_on_status=False,
        )
        for scheme in "http://", "https://":
            self.mount(scheme, HTTPAdapter(pool_maxsize=settings.concurrency, max_retries=retry))

    def chat(self, messages: Sequence[Message], **fields: object) -> tuple[Choice, Usage]:
        settings = self.settings
        body = {"model": settings.model, "messages": messages, **settings.options, **fields}
        if "max_completion_tokens" not in body:
            body["max_tokens"] = settings.reply_tokens
        try:
            completion = msgspec.json.decode(self._post(body), type=_Completion)
            choice = completion.choices[0]
        except (msgspec.DecodeError, UnicodeError, IndexError):
            raise Failed("the endpoint's answer was no chat completion") from None
        return choice, completion.usage or Usage(tokens_in(body), tokens_in(choice))

    def _post(self, body: object) -> bytes:
        try:
            response = self.post(
                self.url,
                msgspec.json.encode(body),
                headers={"Content-Type": "application/json"},
                timeout=self.settings.timeout_seconds,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise self._explained(error) from None
        if response.status_code == 200:
            return response.content
        # An error's text may repeat the key or the prompt, so only its code words are shown.
        words = re.findall(r'"(?:param|code|type)": ?"([a-z_]{1,40})"', response.text[:2000])
        answer = " ".join([f"{self.host} answered {response.status_code}", *words])
        if remedy := REMEDIES.get(response.status_code):
            raise Unusable(f"{answer}; {remedy.format(key_variable=self.settings.key_variable)}")
        raise Unanswered(answer) if response.status_code in PASSING else Failed(answer)

    def _explained(self, error: requests.RequestException) -> Failed:
        cause = error.args[0] if error.args else None
        if isinstance(getattr(cause, "reason", cause), ReadTimeoutError):
            return Unanswered(f"{self.host} did not answer in time; raise timeout_seconds in [llm]")
        if isinstance(error, requests.ConnectionError | requests.exceptions.InvalidURL):
            return Unusable(
                f"cannot reach {self.host} ({type(error).__name__}); check url in [llm]"
            )
        return Failed(f"the answer of {self.host} could not be read ({type(error).__name__})")

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if key := os.environ.get(self.settings.key_variable, "").strip():
            request.headers["Authorization"] = f"Bearer {key}"
        return request
