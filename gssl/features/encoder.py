"""Running a sentence-embedding model in ONNX form, as its makers do."""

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
from gssl.features.model_files import FILES, WEIGHTS

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read as onnxruntime loads
try:
    import onnxruntime
    import tokenizers
except ImportError as error:
    raise MissingExtraError("A sentence-embedding model", "embeddings") from error

DEFAULT_MAX_TOKENS = 512
# ONNX copies often lack the makers' settings. These are from the models' own pages, by a pattern of the name.
MAKERS_MAX_TOKENS = {"MiniLM-L6-v2": 256, "all-MiniLM-L12": 128, "all-mpnet": 384, "paraphrase-": 128}
MAKERS_PREFIXES = {r"(^|[/-])e5-(small|base|large)(?!-instruct)": "query: ", "nomic-embed-text": "classification: "}
CHARACTERS_PER_TOKEN = 64  # far more than any text needs; spares tokenising all of a long text
BATCH_TOKENS = 256  # larger batches outgrow the processor's cache, and run slower

# From (texts, tokens, dimensions) to (texts, dimensions). Batches hold no padding.
POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.mean(axis=1),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "lasttoken": lambda states: states[:, -1],
}


class Encoder:
    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that the vectors depend on."""
        digests = hashlib.sha256(f"{self._max_tokens} {self._prefix}".encode())
        for name in FILES:
            if (self.folder / name).is_file():
                with (self.folder / name).open("rb") as file:
                    digests.update(hashlib.file_digest(file, "sha256").digest())
        return digests.hexdigest()[:24]

    def encode(self, texts: Sequence[str]) -> Iterator[tuple[list[int], Floats]]:
        """Batches of (places in `texts`, unit vectors). A batch has texts of one length, so none affects another."""
        most = self._max_tokens
        cut = [self._prefix + text[: most * CHARACTERS_PER_TOKEN].encode(errors="replace").decode() for text in texts]
        encodings = self._tokenizer.encode_batch(cut, padding=None, truncation=tokenizers.Truncation(most))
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
        threads = os.environ.get("OMP_NUM_THREADS", "")  # Dask sets it to 1 in its workers
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else cpu_count()
        options.log_severity_level = 4
        name = next(name for name in WEIGHTS if (self.folder / name).is_file())
        return self._load(name, lambda path: onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"]))

    @cached_property
    def _tokenizer(self) -> tokenizers.CompiledTokenizer:
        return self._load("tokenizer.json", lambda path: tokenizers.Tokenizer.from_file(str(path))).compile()

    def _makers(self, settings: dict[str, Any]) -> Any:
        names = self._config("config.json").get("_name_or_path", ""), Path(self.name).name
        return next((value for name in names for key, value in settings.items() if re.search(key, name)), None)

    @cached_property
    def _max_tokens(self) -> int:
        """Not the cut that tokenizer.json holds, which is left over from training."""
        stated = self._config("sentence_bert_config.json").get("max_seq_length") or self._makers(MAKERS_MAX_TOKENS)
        possible = self._config("tokenizer_config.json").get("model_max_length") or DEFAULT_MAX_TOKENS
        return int(stated or min(possible, DEFAULT_MAX_TOKENS))

    @cached_property
    def _prefix(self) -> str:
        config = self._config("config_sentence_transformers.json")
        prompts = config.get("prompts") or {}
        stated = prompts.get(config.get("default_prompt_name")) or prompts.get("classification")
        return stated or self._makers(MAKERS_PREFIXES) or ""

    @cached_property
    def _pooling(self) -> Callable[[Floats], Floats]:
        config = self._config("1_Pooling/config.json")
        flagged = [key.split("_")[2] for key, chosen in config.items() if key.startswith("pooling_mode_") and chosen]
        mode = str(config.get("pooling_mode") or "+".join(flagged) or "mean")
        if mode not in POOLINGS:
            raise InputError(f"The model in {self.folder} pools by {mode!r}. gssl knows: {', '.join(POOLINGS)}.")
        return POOLINGS[mode]
