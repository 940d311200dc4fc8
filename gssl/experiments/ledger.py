"""The scores measured so far, on disk, so that a run can resume."""

import json
from pathlib import Path
from typing import Any

from gssl.errors import InputError


class Ledger:
    def __init__(self, folder: Path, fingerprint: str) -> None:
        self.folder, self._fingerprint, self._path = folder, fingerprint, folder / "scores.json"
        self._scores: dict[str, Any] = {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            saved = json.loads(self._path.read_bytes()) if self._path.exists() else None
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot keep results in {folder} ({error}). Choose another --out.") from error
        if saved is not None:
            if not isinstance(saved, dict) or saved.get("fingerprint") != fingerprint:
                raise InputError(
                    f"{folder} holds results for another corpus, language, seed or memory budget. "
                    "Choose another --out, or delete that folder."
                )
            self._scores = saved["scores"]

    def get(self, *key: object) -> Any:
        """None if it has not been measured."""
        return self._scores.get(_name(key))

    def has(self, first: str) -> bool:
        """Whether any key starts with this part."""
        return any(name.startswith(_name((first, ""))) for name in self._scores)

    def record(self, scores: dict[tuple, Any]) -> None:
        self._scores |= {_name(key): value for key, value in scores.items()}
        draft = self._path.with_suffix(".partial")
        draft.write_text(json.dumps({"fingerprint": self._fingerprint, "scores": self._scores}, indent=1))
        draft.replace(self._path)


def _name(key: tuple) -> str:
    return " | ".join(map(str, key))
