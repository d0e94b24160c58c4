"""One chat request to the endpoint that the settings name. No other address is ever used."""

import os
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

import msgspec
import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ReadTimeoutError
from urllib3.util import Retry

from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.models.llm.completions import Choice, Completion
from corpusmap_pipeline.models.llm.completions import Message as Message
from corpusmap_pipeline.models.llm.completions import Usage as Usage
from corpusmap_pipeline.settings import Llm

BYTES_PER_TOKEN = 3  # prose runs to 4 or more, and code and JSON to fewer
LONGEST_WAIT_SECONDS = 120
REPLY_TOKENS = 2_000
REASONING_REPLY_TOKENS = 16_000  # the reasoning counts towards the limit
LIMIT_FIELDS = ("max_completion_tokens", "max_tokens")
TRANSIENT = (408, 409, 429, 500, 502, 503, 504, 529)
REMEDIES = {
    401: "check the key in {key_variable}",
    402: "check the credit of the account",
    403: "check the key in {key_variable}",
    404: "check url (it usually ends in /v1) and model in [llm]",
    **dict.fromkeys((301, 302, 303, 307, 308), "give the address that it leads to as url in [llm]"),
}


class Failed(CorpusMapError):
    """A request gave no usable reply. The message holds nothing that was sent or replied."""


class CutOff(Failed):
    """The reply reached its limit of tokens."""


class Unanswered(Failed):
    """The endpoint gave no completion: it rejected the request, or was busy through every retry."""


class Unusable(Failed):
    """The endpoint or its settings are wrong, so every other request would fail too."""


def check(settings: Llm) -> None:
    if not (settings.url and settings.model):
        raise CorpusMapError(
            "no LLM is named; give url and model under [llm] in corpusmap.toml, "
            'such as url = "http://127.0.0.1:8080/v1"'
        )
    for name in LIMIT_FIELDS:
        if type(limit := settings.options.get(name, 1)) is not int or limit < 1:
            raise CorpusMapError(f"{name} in [llm] options is {limit!r}; give a number above 0")
    key = os.environ.get(settings.key_variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise CorpusMapError(f"{settings.key_variable} holds characters that no key has")


def tokens_in(content: object) -> int:
    """An estimate, as the endpoint's tokeniser is not known."""
    return len(msgspec.json.encode(content)) // BYTES_PER_TOKEN


def text_of(choice: Choice) -> str:
    """The reply, if it is a whole one."""
    message = choice.message
    if message.refusal or choice.finish_reason == "content_filter":
        raise Failed("the model refused")
    if choice.is_cut_off:
        raise CutOff("the reply was cut off; raise reply_tokens in [llm]")
    if not message.text.strip():
        raise Failed("the reply was empty")
    return message.text


def _stated_limit(settings: Llm) -> int | None:
    limits = (settings.options.get(name) for name in LIMIT_FIELDS)
    return max((each for each in limits if isinstance(each, int)), default=settings.reply_tokens)


class Endpoint(requests.Session):
    """A session with the endpoint. Settings left at their defaults adapt to its model."""

    def __init__(self, settings: Llm) -> None:
        check(settings)
        super().__init__()
        self.settings, address = settings, urlsplit(settings.url or "")
        self.url = address._replace(path=f"{address.path.rstrip('/')}/chat/completions").geturl()
        self.host = address.netloc.rpartition("@")[2]
        # Text meant for this machine must not go out to a proxy.
        self.trust_env = not re.fullmatch(r"localhost|127\.[\d.]+|::1", address.hostname or "")
        self.auth = self._authorise
        self.reply_limit = _stated_limit(settings) or REPLY_TOKENS
        self._options, self._limit_field = dict(settings.options), "max_tokens"
        self._reasons = False
        retry = Retry(
            settings.retries,
            allowed_methods=None,
            status_forcelist=TRANSIENT,
            backoff_factor=1,
            retry_after_max=LONGEST_WAIT_SECONDS,
            raise_on_status=False,
        )
        for scheme in "http://", "https://":
            self.mount(scheme, HTTPAdapter(pool_maxsize=settings.concurrency, max_retries=retry))

    def chat(
        self, messages: Sequence[Message], limit: int | None = None, **fields: object
    ) -> tuple[Choice, Usage]:
        """One completion, of at most `limit` tokens or else `reply_limit`."""
        request = {"model": self.settings.model, "messages": messages, **fields}
        while True:
            body = self._options | request
            if not body.keys() & LIMIT_FIELDS:
                body[self._limit_field] = limit or self.reply_limit
            response = self._post(body)
            if not self._adapt(body, response):
                break
        if response.status_code != 200:
            raise self._refusal(response)
        try:
            completion = msgspec.json.decode(response.content, type=Completion)
            choice = completion.choices[0]
        except (msgspec.DecodeError, UnicodeError, IndexError):
            raise Unanswered("the endpoint's answer was no chat completion") from None
        self._reasons |= completion.shows_reasoning()
        return choice, completion.usage or Usage(tokens_in(body), tokens_in(choice))

    def make_room(self) -> None:
        """After a reply was cut off: raise the default limit if the model has shown reasoning."""
        if self._reasons and not _stated_limit(self.settings):
            self.reply_limit = REASONING_REPLY_TOKENS

    def _adapt(self, body: Message, response: requests.Response) -> bool:
        """Give up a default that the rejection names, and say whether there was one.

        Reasoning models take no temperature, and some know the limit only by its newer name.
        Neither can be the default, as other servers ignore that name or sample too freely.
        """
        if response.status_code not in (400, 422):
            return False
        is_our_limit = "max_tokens" in body and "max_tokens" not in self.settings.options
        if is_our_limit and b"max_completion_tokens" in response.content:
            self._limit_field = "max_completion_tokens"
            return True
        is_our_temperature = "temperature" in body and self.settings.options == Llm().options
        if is_our_temperature and b"temperature" in response.content:
            self._options = {}
            return True
        return False

    def _post(self, body: Message) -> requests.Response:
        try:
            return self.post(
                self.url,
                msgspec.json.encode(body),
                headers={"Content-Type": "application/json"},
                timeout=self.settings.timeout_seconds,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise self._explained(error) from None

    def _refusal(self, response: requests.Response) -> Failed:
        # An error's text may repeat the key or the prompt, so only its code words are shown.
        words = re.findall(r'"(?:param|code|type)": ?"([a-z_]{1,40})"', response.text[:2000])
        answer = " ".join([f"{self.host} answered {response.status_code}", *words])
        if remedy := REMEDIES.get(response.status_code):
            return Unusable(f"{answer}; {remedy.format(key_variable=self.settings.key_variable)}")
        return Unanswered(answer)

    def _explained(self, error: requests.RequestException) -> Failed:
        cause = error.args[0] if error.args else None
        if isinstance(getattr(cause, "reason", cause), ReadTimeoutError):
            return Unanswered(f"{self.host} did not answer in time; raise timeout_seconds in [llm]")
        if isinstance(error, requests.ConnectionError | requests.exceptions.InvalidURL):
            return Unusable(
                f"cannot reach {self.host} ({type(error).__name__}); check url in [llm]"
            )
        return Unanswered(f"the answer of {self.host} could not be read ({type(error).__name__})")

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if key := os.environ.get(self.settings.key_variable, "").strip():
            request.headers["Authorization"] = f"Bearer {key}"
        return request
