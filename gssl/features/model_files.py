"""Where a sentence model's files are: in a folder, or fetched once from the Hugging Face hub."""

import re
from contextlib import suppress
from pathlib import Path

from gssl.errors import InputError, MissingExtraError
from gssl.progress import stage

try:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import LocalEntryNotFoundError
except ImportError as error:
    raise MissingExtraError("A sentence-embedding model", "embeddings") from error

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # the one that was measured
WEIGHTS = ("onnx/model.onnx", "model.onnx")
CONFIGS = (
    "tokenizer.json",
    "tokenizer_config.json",
    "config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
)
FILES = [*CONFIGS, *WEIGHTS, *(f"{name}_data" for name in WEIGHTS)]


def split_pin(model: str) -> tuple[str, str | None]:
    """A name or folder, and what follows its "@": a revision on the hub, or a folder's fingerprint."""
    if model == "default":
        return DEFAULT_MODEL, DEFAULT_REVISION
    name, _, pin = model.rpartition("@")
    return (name, pin) if name and not Path(model).expanduser().is_dir() else (model, None)


def model_folder(model: str) -> Path:
    name, pin = split_pin(model)
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _fetched(name, pin)
    if not ((folder / "tokenizer.json").is_file() and any((folder / weights).is_file() for weights in WEIGHTS)):
        raise InputError(
            f"{name!r} is not an ONNX sentence model: it needs tokenizer.json, and {' or '.join(WEIGHTS)}. "
            f"{DEFAULT_MODEL} is one."
        )
    return folder


def _fetched(name: str, revision: str | None) -> Path:
    """A whole copy is never updated, so that vectors stay comparable. The client knows if a copy lacks a file."""
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        raise InputError(
            f"The embedding {name!r} is neither a folder nor a name such as {DEFAULT_MODEL}, or `default`."
        )
    with suppress(LocalEntryNotFoundError):
        return Path(snapshot_download(name, revision=revision, allow_patterns=FILES, local_files_only=True))
    try:
        with stage(f"Fetching {name}"):
            return Path(snapshot_download(name, revision=revision, allow_patterns=FILES))
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise InputError(
            f"There is no folder {name!r}, and the Hugging Face hub gave no such model ({type(error).__name__}). "
            "Check the name and the connection."
        ) from error
