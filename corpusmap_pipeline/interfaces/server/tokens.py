"""The tokens that let people and agents in. Only their hashes are stored."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import msgspec
from filelock import FileLock

from corpusmap_pipeline.errors import CorpusMapError, did_you_mean
from corpusmap_pipeline.interfaces import files

PREFIX = "corpusmap_"


class Grant(msgspec.Struct, frozen=True):
    """What the bearer of a token may do."""

    name: str
    audience: str | None = None  # None selects the open map
    may_curate: bool = False
    made: str = ""
    sha256: str = ""

    def __str__(self) -> str:
        which = f"the map of audience {self.audience}" if self.audience else "the open map"
        return f"{'reads and corrects' if self.may_curate else 'reads'} {which}"


def _hashed(token: str) -> str:
    """The token's hash. It needs no salt or slow function, since a token is 256 random bits."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Tokens:
    """The file of tokens. Every call reads it, so a revoked token stops at once."""

    path: Path

    @classmethod
    def of(cls, map_root: Path, given: Path | None = None) -> "Tokens":
        """A map's tokens.

        They lie beside it by default, so that they outlast a rebuild of its folder.
        """
        return cls(given.absolute() if given else map_root.with_name(f".{map_root.name}.tokens"))

    @property
    def are_in_use(self) -> bool:
        """Whether the file exists. It stays when its last token is revoked, so nobody gets in."""
        return self.path.exists()

    def grants(self) -> list[Grant]:
        try:
            return msgspec.json.decode(self.path.read_bytes(), type=list[Grant])
        except FileNotFoundError:
            return []
        except msgspec.DecodeError:
            raise CorpusMapError(
                f"{self.path} is damaged; delete it, and make the tokens again"
            ) from None

    def grant_of(self, token: str) -> Grant | None:
        hashed = _hashed(token)
        return next((g for g in self.grants() if hmac.compare_digest(g.sha256, hashed)), None)

    def make(self, name: str, audience: str | None = None, may_curate: bool = False) -> str:
        if not re.fullmatch(r"\w[\w.@+ -]{0,79}", name):
            raise CorpusMapError(
                f'"{name}" cannot name a token; use up to 80 letters, digits, spaces and . @ + -'
            )
        token = PREFIX + secrets.token_hex(32)
        with self._editing() as grants:
            if name in grants:
                raise CorpusMapError(f'"{name}" has a token; revoke it first, or use another name')
            grants[name] = Grant(name, audience, may_curate, str(date.today()), _hashed(token))
        return token

    def revoke(self, name: str) -> None:
        with self._editing() as grants:
            if grants.pop(name, None) is None:
                hint = (
                    did_you_mean(name, grants) if grants else f"{self.path} has none; check --map"
                )
                raise CorpusMapError(f'no token is called "{name}"; {hint}')

    @contextmanager
    def _editing(self) -> Iterator[dict[str, Grant]]:
        with FileLock(self.path.with_name(f".{self.path.name.lstrip('.')}.lock")):
            grants = {each.name: each for each in self.grants()}
            yield grants
            files.replace(self.path, msgspec.json.format(msgspec.json.encode([*grants.values()])))
