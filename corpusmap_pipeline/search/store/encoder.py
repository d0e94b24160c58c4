"""Turns text into a vector with a small ONNX model. This is the `semantic` extra."""

import os
from functools import cache
from pathlib import Path

import numpy as np

from corpusmap_pipeline.errors import CorpusMapError, missing_extra
from corpusmap_pipeline.search.store.arrays import Array

WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # the first found is used
MOST_TOKENS = 256
LENGTH = 127  # of a vector, so that its parts are bytes and its products are exact


class Encoder:
    def __init__(self, model: str) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            import onnxruntime
            from tokenizers import Tokenizer

            self.weights, vocabulary = _file(model, WEIGHTS), _file(model, ("tokenizer.json",))
        except ImportError:
            raise missing_extra("semantic") from None
        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(self.weights, options)

    def vector(self, text: str) -> Array:
        """One text at a time: in a batch, a quantised model's output depends on the others."""
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(np.rint(LENGTH * mean / np.linalg.norm(mean)), np.int8)


encoder = cache(Encoder)


def _file(model: str, names: tuple[str, ...]) -> Path:
    """From a folder, else from the hub's cache, else from the hub."""
    if os.path.isdir(model):
        for name in names:
            if Path(model, name).is_file():
                return Path(model, name)
    else:
        from huggingface_hub import hf_hub_download

        for cached, name in ((cached, name) for cached in (True, False) for name in names):
            try:
                return Path(hf_hub_download(model, name, local_files_only=cached))
            except (OSError, ValueError):
                continue
    raise CorpusMapError(
        f'model "{model}" has no {" or ".join(names)}, or cannot be downloaded; '
        "set model in [semantic] to a folder or a Hugging Face repository that has one"
    )
