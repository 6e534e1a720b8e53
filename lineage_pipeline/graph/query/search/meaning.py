"""Searches by meaning, with sentence embeddings from an ONNX model. It needs the `semantic` extra."""

import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Padding, Tokenizer, Truncation

from lineage_pipeline.graph.query.search.index import words_of

_BATCH = 64
_MOST_TOKENS = 128
_WITHOUT_VECTOR = """
    SELECT id, column_name, name, description FROM entries WHERE id NOT IN (SELECT entry FROM vectors WHERE model = ?)
    ORDER BY kind = 'column', id
"""


class Model:
    """An embedding model, in a folder or a Hugging Face repository that has `tokenizer.json` and `onnx/model.onnx`."""

    def __init__(self, name: str) -> None:
        onnxruntime.disable_telemetry_events()
        self.name = name
        self._tokenizer = Tokenizer.from_file(_file(name, "tokenizer.json")).compile()
        self._session = onnxruntime.InferenceSession(_file(name, "onnx/model.onnx"), providers=["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        encoded = self._tokenizer.encode_batch(texts, padding=Padding(), truncation=Truncation(max_length=_MOST_TOKENS))
        ids, mask = (
            np.array([encoding.ids for encoding in encoded]),
            np.array([encoding.attention_mask for encoding in encoded]),
        )
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(
            None, {wanted.name: given[wanted.name].astype(np.int64) for wanted in self._session.get_inputs()}
        )[0]
        summed = (tokens * mask[:, :, None]).sum(axis=1)
        return np.asarray(summed / np.linalg.norm(summed, axis=1, keepdims=True), dtype=np.float32)


def embed_missing(index: sqlite3.Connection, model: Model, most: int | None) -> tuple[int, int]:
    """How many entries got a vector, and how many still have none."""
    missing = index.execute(_WITHOUT_VECTOR, [model.name]).fetchall()
    chosen = missing[:most]
    for at in range(0, len(chosen), _BATCH):
        batch = chosen[at : at + _BATCH]
        vectors = model.embed([f"{' '.join(words_of(f'{column} {name}'))}. {text}" for _, column, name, text in batch])
        with index:
            rows = ((model.name, row[0], vector.tobytes()) for row, vector in zip(batch, vectors, strict=True))
            index.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
    return len(chosen), len(missing) - len(chosen)


def by_meaning(index: sqlite3.Connection, model: Model, text: str, kind: str | None, most: int) -> list[int]:
    query = """
        SELECT id, vector FROM vectors JOIN entries ON id = entry
        WHERE model = ?1 AND coalesce(?2, kind) = kind ORDER BY digest
    """
    if not (rows := index.execute(query, (model.name, kind)).fetchall()):
        return []
    vectors = np.frombuffer(b"".join(vector for _, vector in rows), dtype=np.float32).reshape(len(rows), -1)
    return [rows[at][0] for at in np.argsort(-vectors @ model.embed([text])[0], kind="stable")[:most]]


def _file(model: str, name: str) -> str:
    if Path(model).is_dir():
        return str(Path(model, name))
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    return hf_hub_download(model, name)
