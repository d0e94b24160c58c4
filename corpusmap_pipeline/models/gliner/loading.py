"""Loads a GLiNER model once to a process: on a GPU if there is one, else through ONNX."""

import shutil
import warnings
from functools import lru_cache
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import filelock

from corpusmap_pipeline.digests import digest, of_source
from corpusmap_pipeline.errors import CorpusMapError
from corpusmap_pipeline.models import weights


class Model(NamedTuple):
    name: str  # on the hub, or a folder's full path
    fingerprint: str
    runtime: str

    @classmethod
    def of(cls, name: str, runtime: str) -> "Model":
        return cls(name, weights.fingerprint(folder(name)), runtime)


def folder(name: str) -> Path:
    return weights.folder(name, "gliner_config.json", "gliner")


def device(runtime: str) -> str:
    import torch

    return "cuda" if runtime != "onnx" and torch.cuda.is_available() else "cpu"


@lru_cache(1)
def load(model: Model) -> Any:
    place = device(model.runtime)
    try:
        with warnings.catch_warnings(action="ignore"):  # the exporter's, which no user can act on
            if place == "cpu" and model.runtime != "torch":
                return _through_onnx(model)
            return _library().from_pretrained(str(folder(model.name)), map_location=place)
    except (OSError, RuntimeError, ValueError) as error:
        cause = " ".join(str(error).split())[:200]
        raise CorpusMapError(
            f"GLiNER cannot load {model.name} ({cause}); check model in [gliner], "
            'or try runtime = "torch"'
        ) from None


def _library() -> Any:
    from gliner import GLiNER

    return GLiNER


def _through_onnx(model: Model) -> Any:
    import onnxruntime
    import torch

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()  # which follows OMP_NUM_THREADS
    options.log_severity_level = 3
    return _library().from_pretrained(
        str(_exported(model)), runtime="onnxruntime", runtime_options={"session_options": options}
    )


def _exported(model: Model) -> Path:
    """The folder of the ONNX export. It is made once, and shared: it holds no document's text."""
    from huggingface_hub import cached_assets_path

    from corpusmap_pipeline.models.gliner import folding

    home: Path = cached_assets_path("corpusmap", "onnx")
    target = home / digest(
        model.fingerprint, metadata.version("gliner"), of_source(folding.__file__)
    )
    with filelock.FileLock(target.with_suffix(".lock")):
        if not target.exists():
            draft = target.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            # The other kinds of attention export with costly guards against empty rows.
            whole = _library().from_pretrained(
                str(folder(model.name)), _attn_implementation="eager"
            )
            folding.fold(whole)
            whole.export_to_onnx(draft)
            draft.rename(target)
    return target
