"""A sentence-embedding model in ONNX form, from a folder or the Hugging Face hub."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray

from gssl.arrays import Floats, unit
from gssl.errors import InputError, MissingExtraError
from gssl.progress import stage

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read as onnxruntime loads
try:
    import huggingface_hub
    import onnxruntime
    import tokenizers
except ImportError as error:
    raise MissingExtraError("A sentence-embedding model", "embeddings") from error

WEIGHTS = ("onnx/model.onnx", "model.onnx")
CONFIGS = ("tokenizer.json", "sentence_bert_config.json", "1_Pooling/config.json")
FILES = [*CONFIGS, *WEIGHTS, *(f"{name}_data" for name in WEIGHTS)]
DEFAULT_MAX_TOKENS = 256
CHARACTERS_PER_TOKEN = 64  # far more than any text needs; spares tokenising all of a long text
BATCH_TOKENS = 256  # larger batches outgrow the processor's cache, and run slower

# From (texts, tokens, dimensions) to (texts, dimensions). Batches hold no padding.
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.mean(axis=1),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "lasttoken": lambda states: states[:, -1],
}


def model_folder(model: str) -> Path:
    """A model from the hub is fetched once and never updated, so that vectors stay comparable."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _fetched(model)
    if not _is_complete(folder):
        raise InputError(
            f"{model!r} is not an ONNX sentence model: it needs tokenizer.json, and {' or '.join(WEIGHTS)}. "
            "Xenova/all-MiniLM-L6-v2 is one."
        )
    return folder


def _is_complete(folder: Path) -> bool:
    return (folder / "tokenizer.json").is_file() and any((folder / name).is_file() for name in WEIGHTS)


def _fetched(model: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model):
        raise InputError(f"The embedding {model!r} is neither a folder nor a name such as Xenova/all-MiniLM-L6-v2.")
    try:
        kept = huggingface_hub.try_to_load_from_cache(model, "tokenizer.json")
        if isinstance(kept, str) and _is_complete(Path(kept).parent):
            return Path(kept).parent
        with stage(f"Fetching {model}"):
            return Path(huggingface_hub.snapshot_download(model, allow_patterns=FILES))
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise InputError(
            f"There is no folder {model!r}, and the Hugging Face hub gave no such model ({type(error).__name__}). "
            "Check the name and the connection."
        ) from error


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any file that the vectors depend on."""
        digests = hashlib.sha256()
        for name in FILES:
            if (self.folder / name).is_file():
                with (self.folder / name).open("rb") as file:
                    digests.update(hashlib.file_digest(file, "sha256").digest())
        return digests.hexdigest()[:24]

    def encode(self, texts: Sequence[str]) -> Iterator[tuple[list[int], Floats]]:
        """Batches of (places in `texts`, unit vectors). A batch has texts of one length, so none affects another."""
        tokenizer, max_tokens = self._tokenizer
        cut = [text[: max_tokens * CHARACTERS_PER_TOKEN].encode(errors="replace").decode() for text in texts]
        encodings = tokenizer.encode_batch(cut, padding=None, truncation=tokenizers.Truncation(max_tokens))
        lengths = [len(encoding) for encoding in encodings]
        for length, group in groupby(sorted(range(len(texts)), key=lengths.__getitem__), key=lengths.__getitem__):
            places, size = list(group), max(1, BATCH_TOKENS // max(1, length))
            for start in range(0, len(places), size):
                batch = places[start : start + size]
                yield batch, self._vectors(np.array([encodings[place].ids or [0] for place in batch], np.int64))

    def _vectors(self, ids: NDArray[np.int64]) -> Floats:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape, np.int64)[1],
        }
        outputs = [output.name for output in self._session.get_outputs()]
        output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        wanted = {needed.name for needed in self._session.get_inputs()}
        try:
            (states,) = self._session.run([output], {name: offered[name] for name in wanted & offered.keys()})
        except Exception as error:  # onnxruntime's errors share no narrower class
            raise InputError(f"The model in {self.folder} does not run as a sentence model: {error}") from error
        return unit((self._pooling(states) if states.ndim == 3 else states).astype(np.float32))

    def _load(self, name: str, read: Callable[[Path], Any]) -> Any:
        try:
            return read(self.folder / name)
        except Exception as error:  # each library has its own
            raise InputError(f"Cannot read {self.folder / name}: {error}. Fetch or export it again.") from error

    def _config(self, name: str) -> dict[str, Any]:
        return self._load(name, lambda path: json.loads(path.read_bytes()) if path.is_file() else {})

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = cpu_count()
        options.log_severity_level = 4
        name = next(name for name in WEIGHTS if (self.folder / name).is_file())
        return self._load(name, lambda path: onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"]))

    @cached_property
    def _tokenizer(self) -> tuple[tokenizers.CompiledTokenizer, int]:
        tokenizer = self._load("tokenizer.json", lambda path: tokenizers.Tokenizer.from_file(str(path)))
        own_limit = tokenizer.truncation.max_length if tokenizer.truncation else DEFAULT_MAX_TOKENS
        return tokenizer.compile(), self._config("sentence_bert_config.json").get("max_seq_length") or own_limit

    @cached_property
    def _pooling(self) -> Callable[[Floats], Floats]:
        config = self._config("1_Pooling/config.json")
        flagged = [key.split("_")[2] for key, chosen in config.items() if key.startswith("pooling_mode_") and chosen]
        mode = str(config.get("pooling_mode") or "+".join(flagged) or "mean")
        if mode not in POOLINGS:
            raise InputError(f"The model in {self.folder} pools by {mode!r}. gssl knows: {', '.join(POOLINGS)}.")
        return POOLINGS[mode]
