"""Where a sentence model's files are: in a folder, or fetched once from the Hugging Face hub."""

import json
import mmap
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from tqdm import tqdm

from gssl.errors import InputError
from gssl.progress import stage

DEFAULT_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Its 8-bit weights, at the revision that was measured.
DEFAULT_MODEL = f"{DEFAULT_REPOSITORY}/onnx/model_quantized.onnx@751bff37182d3f1213fa05d7196b954e230abad9"
# At the end of a name, this asks for the vectors as they are pooled, without the layers that modules.json lists.
POOLED = "#pooled"

USUAL_WEIGHTS = ("onnx/model.onnx", "model.onnx")
CONFIGS = (
    "tokenizer.json",
    "tokenizer_config.json",
    "config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
)
MODULES = "modules.json"
_HUB_NAME = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(?:/(?P<weights>(?:\w[\w.-]*/)*\w[\w.-]*\.onnx))?")
# An ONNX file names each file that holds weights in a protocol buffer: the key "location", a length, and the name.
_LOCATION = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


class _NoBar(tqdm):
    """Stands in for the hub client's progress bars, since each front shows a stage in its own way."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options | {"disable": True})


@dataclass(frozen=True)
class ModelFiles:
    """The files of one sentence model. Their names are relative to its folder."""

    folder: Path
    chosen_weights: str | None = None  # an ONNX file other than the usual one
    is_pooled: bool = False  # whether the layers after the pooling are left out

    @property
    def weight_candidates(self) -> Sequence[str]:
        """The names that its ONNX file may have, the likeliest first."""
        return [self.chosen_weights] if self.chosen_weights else USUAL_WEIGHTS

    @property
    def weights(self) -> str | None:
        """Return the name of the ONNX file, or None if the folder has none."""
        return next((name for name in self.weight_candidates if (self.folder / name).is_file()), None)

    def config(self, name: str) -> Any:
        """Return the contents of a JSON file, or an empty dictionary if there is no such file."""
        path = self.folder / name
        try:
            return json.loads(path.read_bytes()) if path.is_file() else {}
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read {path}: {error}. Fetch or export it again.") from error

    @cached_property
    def layers(self) -> list[tuple[str, str]]:
        """Return the kind and the folder of each step that modules.json lists, such as ("Dense", "2_Dense")."""
        try:
            modules = [] if self.is_pooled else self.config(MODULES)
            return [(module["type"].rpartition(".")[2], module["path"]) for module in modules]
        except (TypeError, KeyError, AttributeError) as error:
            raise InputError(f"{self.folder / MODULES} is no list of modules, each with a type and a path.") from error

    def names(self) -> list[str]:
        """Return every file that the vectors may depend on, whether or not it exists.

        Some are named inside others, so the list can grow as those arrive.
        """
        names = [*CONFIGS, *self.weight_candidates, *(f"{name}_data" for name in self.weight_candidates)]
        if not self.is_pooled:
            names += self._external_weights()
        for kind, folder in self.layers:
            if kind in ("Pooling", "Dense"):
                names.append(f"{folder}/config.json")
            if kind == "Dense":
                names.append(f"{folder}/model.safetensors")
        return list(dict.fromkeys(names))

    def _external_weights(self) -> list[str]:
        """Return the files beside the ONNX file in which it says that weights are kept."""
        if not self.weights or not (self.folder / self.weights).stat().st_size:
            return []
        with (
            (self.folder / self.weights).open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            locations = {data[found.end() : found.end() + ord(found[1])] for found in _LOCATION.finditer(data)}
        beside = PurePosixPath(self.weights).parent
        return sorted(str(beside / location.decode(errors="replace")) for location in locations)


@dataclass(frozen=True)
class ModelName:
    """A model as the user names it: a folder, a name on the hub, or an ONNX file within either.

    After an "@" comes its `pin`, which is a revision on the hub, or the fingerprint of a folder.
    """

    place: str
    pin: str | None
    is_pooled: bool

    @classmethod
    def of(cls, typed: str) -> "ModelName":
        """Split a name as the user typed it. "default" stands for gssl's usual model."""
        typed = DEFAULT_MODEL if typed == "default" else typed
        name = typed.removesuffix(POOLED)
        place, _, pin = name.rpartition("@")
        if not place or Path(name).expanduser().exists():
            return cls(name, None, name != typed)
        return cls(place, pin, name != typed)

    def __str__(self) -> str:
        return self.place + (f"@{self.pin}" if self.pin else "") + (POOLED if self.is_pooled else "")

    @property
    def path(self) -> Path | None:
        """Return the folder or the ONNX file on this machine, or None for a model on the hub."""
        path = Path(self.place).expanduser()
        return path.absolute() if path.is_dir() or (path.suffix == ".onnx" and path.is_file()) else None

    def files(self) -> ModelFiles:
        """Find the model's files, and fetch those that are missing."""
        path = self.path
        if path is None:
            files = self._from_hub()
        elif path.is_dir():
            files = ModelFiles(path.resolve(), None, self.is_pooled)
        else:
            folder = path.parent if (path.parent / "tokenizer.json").is_file() else path.parent.parent
            files = ModelFiles(folder.resolve(), path.relative_to(folder).as_posix(), self.is_pooled)
        if not (files.weights and (files.folder / "tokenizer.json").is_file()):
            needed = " or ".join(files.weight_candidates)
            raise InputError(f"{self.place!r} is not an ONNX sentence model: it needs tokenizer.json, and {needed}.")
        return files

    def _from_hub(self) -> ModelFiles:
        """A whole copy is never updated, so that vectors stay comparable."""
        warnings.filterwarnings("ignore", "IProgress not found")  # the client says so as it loads in a notebook
        from huggingface_hub import get_cached_repo_tree  # it takes a while to load
        from huggingface_hub.errors import CachedRepoTreeNotFoundError, LocalEntryNotFoundError

        if not (parts := _HUB_NAME.fullmatch(self.place)):
            raise InputError(
                f"The embedding {self.place!r} is neither a folder nor a name such as {DEFAULT_REPOSITORY}, "
                "`default` or `auto`."
            )
        with suppress(CachedRepoTreeNotFoundError, LocalEntryNotFoundError):
            # Only the hub's list of files shows that a copy is whole. Another program may have fetched just a part.
            get_cached_repo_tree(parts["repository"], revision=self.pin)
            return self._snapshot(parts["repository"], parts["weights"], local_files_only=True)
        try:
            with stage(f"Fetching {parts['repository']}"):
                files = self._snapshot(parts["repository"], parts["weights"], local_files_only=False)
                if not files.weights:  # without a connection, the client returns whatever part it has
                    get_cached_repo_tree(parts["repository"], revision=self.pin)
                return files
        except InputError:
            raise
        except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
            raise InputError(
                f"There is no folder {self.place!r}, and the Hugging Face hub gave no such model "
                f"({type(error).__name__}). Check the name and the connection, or learn from words alone with the "
                "embedding `none`."
            ) from error

    def _snapshot(self, repository: str, weights: str | None, *, local_files_only: bool) -> ModelFiles:
        """Get the usual files first, and then any that those name."""
        from huggingface_hub import snapshot_download

        def with_files(names: list[str]) -> ModelFiles:
            folder = snapshot_download(
                repository,
                revision=self.pin,
                allow_patterns=names,
                local_files_only=local_files_only,
                tqdm_class=_NoBar,
            )
            return ModelFiles(Path(folder), weights, self.is_pooled)

        usual = [*CONFIGS, *([weights] if weights else USUAL_WEIGHTS), *([] if self.is_pooled else [MODULES])]
        return with_files(with_files(usual).names())
