"""Lists and downloads objects in S3, with the credentials and endpoint of AWS's standard chain."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from corpusmap_pipeline.digests import digest
from corpusmap_pipeline.errors import missing_extra

BLOCK_BYTES = 8 << 20
CONNECTIONS = 16


class Object(NamedTuple):
    key: str  # with its bucket in front
    size: int
    version: str  # a digest of its ETag and size

    @classmethod
    def of(cls, key: str, size: int, etag: str) -> "Object":
        return cls(key, size, digest(etag.strip('"'), size))


class StoreError(Exception):
    """The store failed. The message is the store's own, so it is not kept in the map."""


class ObjectError(Exception):
    """One object cannot be downloaded. The message becomes the reason for its skip."""


class Store:
    def __init__(self) -> None:
        try:
            from s3fs import S3FileSystem
        except ImportError:
            raise missing_extra("s3") from None
        self._files = S3FileSystem(
            skip_instance_cache=True,
            use_listings_cache=False,
            config_kwargs={"max_pool_connections": CONNECTIONS},
        )

    def list(self, prefix: str) -> list[Object]:
        """The object with this key, or all below it. If any page fails, nothing is returned."""
        try:
            return [*self._below(prefix)] or [*self._at(prefix)]
        except Exception as error:  # botocore's and aiohttp's errors share no base class
            raise StoreError(_cause(error)) from None

    def _below(self, folder: str) -> Iterator[Object]:
        """fsspec's `find` does this too, in time that grows with the square of the folders."""
        bucket, _, prefix = f"{folder}/".partition("/")
        request = {"Bucket": bucket, "Prefix": prefix}
        while True:
            page = self._files.call_s3("list_objects_v2", **request)
            for each in page.get("Contents", ()):
                yield Object.of(f"{bucket}/{each['Key']}", each["Size"], each["ETag"])
            if "IsTruncated" not in page:  # such as a proxy's page, which parses as no keys
                raise StoreError("the reply is not a listing")
            if not page["IsTruncated"]:
                return
            request["ContinuationToken"] = page["NextContinuationToken"]

    def _at(self, key: str) -> Iterator[Object]:
        with suppress(FileNotFoundError):
            if (info := self._files.info(key))["type"] == "file":
                yield Object.of(key, info["size"], info["ETag"])

    def download(self, listed: Object, path: str, is_refused: Callable[[], bool]) -> None:
        """Write the listed version to `path`. If its start `is_refused`, only that is fetched."""
        try:
            with self._files.open(listed.key, cache_type="none") as body, open(path, "wb") as file:
                if Object.of(listed.key, body.size, body.details["ETag"]) != listed:
                    raise ObjectError("changed while it was being read")
                file.write(body.read(BLOCK_BYTES))
                file.flush()
                if is_refused():
                    file.truncate(listed.size)
                else:
                    shutil.copyfileobj(body, file, BLOCK_BYTES)
        except ObjectError:
            raise
        except PermissionError:
            raise ObjectError("cannot be downloaded: access is denied, or it is archived") from None
        except Exception as error:
            if isinstance(error, FileNotFoundError) or _is_replaced(error):
                raise ObjectError("changed while it was being read") from None
            raise StoreError(_cause(error)) from None


def _is_replaced(error: Exception) -> bool:
    """Whether the store refused a range because the object's ETag is no longer the same."""
    from s3fs.utils import FileExpired

    return isinstance(error, FileExpired)


def _cause(error: Exception) -> str:
    return " ".join(str(getattr(error, "strerror", None) or error).split()) or type(error).__name__
