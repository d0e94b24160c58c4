"""Finds a model's folder, on the disk or by its name on the Hugging Face hub."""

import os
from functools import cache
from pathlib import Path

from corpusmap_pipeline.digests import digest, of_file
from corpusmap_pipeline.errors import CorpusMapError

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("TORCH_CPP_LOG_LEVEL", "ERROR")  # the exporter's notes to its developers
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def named(model: str, home: Path) -> str:
    """A folder's full path, or else the name as it is."""
    folder = home / Path(model).expanduser()
    return str(folder.resolve()) if folder.is_dir() else model


def folder(model: str, needs: str, section: str) -> Path:
    """The model's folder, which must hold the file `needs`. The hub is asked only once."""
    path = Path(model) if Path(model).is_absolute() else _from_hub(model, section)
    if not (path / needs).is_file():
        raise CorpusMapError(f"{model} holds no {needs}; set model in [{section}] to one that does")
    return path


def fingerprint(path: Path) -> str:
    """A digest of the folder's files, which stays the same if the folder moves."""
    files = (each for each in sorted(path.rglob("*")) if each.is_file())
    shown = ((each, each.relative_to(path).as_posix()) for each in files)
    return digest([_content(each) for each, name in shown if "/." not in f"/{name}"])


def _content(path: Path) -> str:
    target = path.resolve()
    if target.parent.name == "blobs":  # the hub's cache names a file by its digest
        return target.name
    return _digest(target, target.stat().st_ctime_ns)


@cache
def _digest(path: Path, changed: int) -> str:
    return of_file(path)


def _from_hub(model: str, section: str) -> Path:
    from huggingface_hub import snapshot_download

    exports = ["*.onnx", "*.whl"]
    for cached in True, False:
        try:
            return Path(snapshot_download(model, local_files_only=cached, ignore_patterns=exports))
        except (OSError, ValueError) as error:
            cause = type(error.__cause__ or error).__name__
    raise CorpusMapError(
        f'model "{model}" is no folder and cannot be downloaded ({cause}); run '
        f'"hf download {model} --local-dir FOLDER" where huggingface.co can be reached, '
        f"and set model in [{section}] to that folder"
    )
