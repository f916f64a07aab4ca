"""Turns a text into a vector of length 1. Slow to load, and blocking."""

import os
from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from housecheck.errors import ServiceError
from housecheck.storage.embedding_model import TOKENIZER, WEIGHTS

FLOAT = np.dtype("<f4")


class Embedder:
    def __init__(self, folder: Path) -> None:
        # onnxruntime reads this as it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Each of these holds megabytes for good, to save a tenth of a millisecond.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        options.add_session_config_entry("session.disable_prepacking", "1")
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
            self._model = onnxruntime.InferenceSession(folder / WEIGHTS, options, ["CPUExecutionProvider"])
        except Exception as error:  # the two libraries share no narrower base
            raise ServiceError(f"The embedding model in {folder} is damaged. Delete that folder.") from error

    def embed(self, text: str) -> bytes:
        """The mean of its tokens' vectors."""
        ids = np.array([self._tokenizer.encode(text, padding=None).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._model.run(None, inputs)[0][0].mean(axis=0)
        return bytes((mean / np.linalg.norm(mean)).astype(FLOAT))


embedder = cache(Embedder)
