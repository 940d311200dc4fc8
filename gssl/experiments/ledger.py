"""The scores measured so far, on disk, so that a run can resume."""

import json
from pathlib import Path
from typing import Any

from filelock import FileLock

from gssl.errors import InputError


class ResultFiles:
    """The `folder` of one task's results, with the scores measured so far in its scores.json.

    A folder whose scores have another `fingerprint`, and so come from other inputs, is refused.
    """

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self.folder = folder
        self._fingerprint = fingerprint
        self._path = folder / "scores.json"
        self._scores = self._read()

    def get(self, *key: object) -> Any:
        """Return the score that is recorded under the parts of `key`, or None if it has not been measured."""
        return self._scores.get(_name(key))

    def has(self, first: str) -> bool:
        """Say whether any recorded key has `first` as its first part."""
        return any(name.startswith(_name((first, ""))) for name in self._scores)

    def record(self, scores: dict[tuple, Any]) -> None:
        """Save `scores` by their keys.

        What another run has saved meanwhile is kept, so that parts can run side by side.
        """
        with FileLock(self.folder / ".lock"):
            self._scores = self._read() | {_name(key): value for key, value in scores.items()}
            draft = self._path.with_suffix(".partial")
            draft.write_text(json.dumps({"fingerprint": self._fingerprint, "scores": self._scores}, indent=1))
            draft.replace(self._path)

    def _read(self) -> dict[str, Any]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if not self._path.exists():
                return {}
            saved = json.loads(self._path.read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot keep results in {self.folder} ({error}). Choose another --out.") from error
        if not isinstance(saved, dict) or saved.get("fingerprint") != self._fingerprint:
            raise InputError(
                f"{self.folder} holds results for another corpus, language, seed or memory budget. "
                "Choose another --out, or delete that folder."
            )
        return saved["scores"]


def _name(key: tuple) -> str:
    return " | ".join(map(str, key))
