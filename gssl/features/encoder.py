"""Running a sentence-embedding model in ONNX form, as its makers do."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import tokenizers
from joblib import cpu_count
from numpy.typing import NDArray

from gssl.arrays import Floats, slices, unit
from gssl.errors import InputError
from gssl.features.model_files import ModelFiles

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read as onnxruntime loads
import onnxruntime  # noqa: E402

DEFAULT_MAX_TOKENS = 512
# ONNX copies often lack the makers' settings. These are from the models' own pages, by a pattern of the name.
MAKERS_MAX_TOKENS = {"MiniLM-L6-v2": 256, "all-MiniLM-L12": 128, "all-mpnet": 384, "paraphrase-": 128}
MAKERS_PREFIXES = {r"(^|[/-])e5-(small|base|large)(?!-instruct)": "query: ", "nomic-embed-text": "classification: "}
CHARACTERS_PER_TOKEN = 64  # far more than any text needs; spares tokenising all of a long text
BATCH_TOKENS = 256  # larger batches outgrow the processor's cache, and run slower

Layer = Callable[[Floats], Floats]

# From (texts, tokens, dimensions) to (texts, dimensions). Batches hold no padding.
POOLINGS: dict[str, Layer] = {
    "mean": lambda states: states.mean(axis=1),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "lasttoken": lambda states: states[:, -1],
}
ACTIVATIONS: dict[str, Layer] = {"Identity": np.asarray, "Tanh": np.tanh, "ReLU": partial(np.maximum, 0)}


class Encoder:
    """Turns texts into vectors. `name` is the model's folder or its name on the hub, which may tell its makers."""

    def __init__(self, files: ModelFiles, name: str) -> None:
        self.files = files
        self.folder = files.folder
        self.name = name

    @cached_property
    def fingerprint(self) -> str:
        """Return a hash that changes with anything that the vectors depend on."""
        digests = hashlib.sha256(f"{self._max_tokens} {self._prefix}".encode())
        for name in self.files.names():
            if (self.folder / name).is_file():
                with (self.folder / name).open("rb") as file:
                    digests.update(hashlib.file_digest(file, "sha256").digest())
        return digests.hexdigest()[:24]

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return (texts, dimensions) unit vectors, for one text or more. No vector depends on another text.

        Each core runs batches of its own, which is faster than sharing one.
        """
        most = self._max_tokens
        cut = [self._prefix + text[: most * CHARACTERS_PER_TOKEN].encode(errors="replace").decode() for text in texts]
        encodings = self._tokenizer.encode_batch(cut, padding=None, truncation=tokenizers.Truncation(most))
        batches = self._batches([len(encoding) for encoding in encodings])
        token_ids = [np.array([encodings[place].ids or [0] for place in batch], np.int64) for batch in batches]

        _ = self._session  # not in each thread
        threads = os.environ.get("OMP_NUM_THREADS", "")  # Dask sets it to 1 in its workers
        with ThreadPoolExecutor(max(1, int(threads)) if threads.isdecimal() else cpu_count()) as pool:
            vectors = np.vstack(list(pool.map(self._pooled, token_ids)))
        for layer in self._layers:
            vectors = layer(vectors)
        return unit(vectors.astype(np.float32))[np.argsort(np.concatenate(batches))]

    def _batches(self, lengths: Sequence[int]) -> list[list[int]]:
        """Group the texts' places, longest first. A batch has texts of one length, so that it needs no padding."""
        batches = []
        longest_first = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
        for length, group in groupby(longest_first, key=lengths.__getitem__):
            places = list(group)
            size = 1 if self._rounds_by_batch else max(1, BATCH_TOKENS // max(1, length))
            batches += [places[span] for span in slices(len(places), size)]
        return batches

    @cached_property
    def _rounds_by_batch(self) -> bool:
        """An 8-bit model rounds its numbers to the range of the whole batch, so it must take each text alone."""
        return self._load(str(self.files.weights), lambda path: b"DynamicQuantize" in path.read_bytes())

    def _pooled(self, ids: NDArray[np.int64]) -> Floats:
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.indices(ids.shape, np.int64)[1],
        }
        inputs = {name: values for name, values in offered.items() if name in self._inputs}
        try:
            (states,) = self._session.run([self._output], inputs)
        except Exception as error:  # onnxruntime's errors share no narrower class
            raise InputError(f"The model in {self.folder} does not run as a sentence model: {error}") from error
        return self._pooling(states) if states.ndim == 3 else states

    def _load(self, name: str, read: Callable[[Path], Any]) -> Any:
        try:
            return read(self.folder / name)
        except Exception as error:  # each library has its own
            raise InputError(f"Cannot read {self.folder / name}: {error}. Fetch or export it again.") from error

    @cached_property
    def _session(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        opened = partial(onnxruntime.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"])
        return self._load(str(self.files.weights), opened)

    @cached_property
    def _inputs(self) -> set[str]:
        return {needed.name for needed in self._session.get_inputs()}

    @cached_property
    def _output(self) -> str:
        names = [output.name for output in self._session.get_outputs()]
        return "sentence_embedding" if "sentence_embedding" in names else names[0]

    @cached_property
    def _tokenizer(self) -> tokenizers.CompiledTokenizer:
        return self._load("tokenizer.json", lambda path: tokenizers.Tokenizer.from_file(str(path))).compile()

    def _makers(self, settings: dict[str, Any]) -> Any:
        names = self.files.config("config.json").get("_name_or_path", ""), Path(self.name).name
        return next((value for name in names for key, value in settings.items() if re.search(key, name)), None)

    @cached_property
    def _max_tokens(self) -> int:
        """Not the cut that tokenizer.json holds, which is left over from training."""
        stated = self.files.config("sentence_bert_config.json").get("max_seq_length")
        possible = self.files.config("tokenizer_config.json").get("model_max_length") or DEFAULT_MAX_TOKENS
        return int(stated or self._makers(MAKERS_MAX_TOKENS) or min(possible, DEFAULT_MAX_TOKENS))

    @cached_property
    def _prefix(self) -> str:
        config = self.files.config("config_sentence_transformers.json")
        prompts = config.get("prompts") or {}
        stated = prompts.get(config.get("default_prompt_name")) or prompts.get("classification")
        return stated or self._makers(MAKERS_PREFIXES) or ""

    @cached_property
    def _pooling(self) -> Layer:
        folder = dict(self.files.layers).get("Pooling", "1_Pooling")
        config = self.files.config(f"{folder}/config.json")
        flagged = [key.split("_")[2] for key, chosen in config.items() if key.startswith("pooling_mode_") and chosen]
        mode = str(config.get("pooling_mode") or "+".join(flagged) or "mean")
        if mode not in POOLINGS:
            raise InputError(f"The model in {self.folder} pools by {mode!r}. gssl knows: {', '.join(POOLINGS)}.")
        return POOLINGS[mode]

    @cached_property
    def _layers(self) -> list[Layer]:
        """Return the steps after the pooling. An ONNX file that gives a `sentence_embedding` has them inside."""
        if self._output == "sentence_embedding":
            return []
        layers: list[Layer] = []
        for kind, folder in self.files.layers:
            if kind == "Dense":
                layers.append(self._dense_layer(folder))
            elif kind == "Normalize":
                layers.append(unit)
            elif kind not in ("Transformer", "Pooling", "Dropout"):
                raise InputError(f"The model in {self.folder} has a {kind!r} layer, which gssl cannot run.")
        return layers

    def _dense_layer(self, folder: str) -> Layer:
        name = self.files.config(f"{folder}/config.json").get("activation_function", "Tanh").rpartition(".")[2]
        if name not in ACTIVATIONS:
            raise InputError(
                f"{self.folder / folder} has the activation {name!r}. gssl knows: {', '.join(ACTIVATIONS)}."
            )
        tensors = self._load(f"{folder}/model.safetensors", safetensors.numpy.load_file)
        return lambda vectors: ACTIVATIONS[name](vectors @ tensors["linear.weight"].T + tensors.get("linear.bias", 0))
