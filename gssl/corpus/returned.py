"""gssl's own output, loaded again: which of its labels are the user's, and are news to the corpus."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from gssl.corpus import guesses
from gssl.errors import some
from gssl.progress import note
from gssl.sources import Documents
from gssl.sources.own_output import Returned
from gssl.store.access import Reader
from gssl.store.history import replaced_labels
from gssl.store.nodes import find_nodes
from gssl.text.class_names import class_key


def own_labels(reader: Reader, rows: Mapping[str, Returned]) -> dict[str, str | None]:
    """What to set or clear, by id. A label that was replaced in the corpus since the file was written stays so."""
    if not rows:
        return {}
    stored = find_nodes(reader, "documents", list(rows))
    numbers, current = (
        dict(zip(stored.keys, stored.ids.tolist(), strict=True)),
        dict(zip(stored.keys, stored.labels, strict=True)),
    )
    rows = _with_written(reader, rows, numbers)
    lost = {(number, class_key(label)) for number, label in replaced_labels(reader)}
    found: dict[str, str | None] = {}
    outdated = []
    for name, row in rows.items():
        label, now = row.own_label, _key(current.get(name))
        as_written = now == (_key(row.written) if row.source == "given" else "")
        if label is None:
            if row.source == "given" and now and (as_written or not row.tells):
                found[name] = None
        elif _key(label) != now:
            if (numbers.get(name), _key(label)) in lost and not (row.is_edited and as_written):
                outdated.append(name)
            else:
                found[name] = label
    if guessed := sum(row.label is not None and row.own_label is None for row in rows.values()):
        note(f"Left out {guessed:,} labels that are gssl's own guesses. To keep one, set its source to `given`.")
    if outdated:
        note(f"Kept newer labels for {len(outdated):,} rows, changed since the file was written: {some(outdated)}.")
    return found


def _with_written(reader: Reader, rows: Mapping[str, Returned], numbers: Mapping[str, int]) -> dict[str, Returned]:
    """Where a row has no best guess, its confidence shows which propagation wrote it, and so what it said."""
    unsure = {name: row for name, row in rows.items() if row.source == "predicted" and row.label and not row.tells}
    found, once_guessed = dict(rows), set()
    for kept in guesses.newest_first(reader) if unsure else ():
        for name, row in list(unsure.items()):
            label, confidence = (name in numbers and kept.guess(numbers[name])) or (None, -1.0)
            is_guess = _key(label) == _key(row.label)
            if is_guess:
                once_guessed.add(name)
            if row.confidence is not None and _rounds_to(confidence, row.confidence):
                found[name] = row._replace(written=label, tells=True)
                if is_guess:
                    del unsure[name]
        if not unsure:
            break
    if unknown := [name for name in unsure if not found[name].tells and name in numbers and name not in once_guessed]:
        note(
            f"Left out {len(unknown):,} rows marked `predicted` that match no propagation of this corpus: "
            f"{some(unknown)}. If you changed them, set their source to `given`."
        )
    return found


def _rounds_to(exact: float, shown: float) -> bool:
    """A spreadsheet saves a CSV file with the digits that it shows."""
    digits = max(len(f"{shown:.4f}".rstrip("0")) - 2, 2)
    return bool(abs(exact - shown) <= 0.5001 * 10.0**-digits)


def with_copies_matched(reader: Reader, source: Documents) -> Documents:
    """Copies of a text have ids by turns. Give each returned row the id of the copy that it was written from."""
    copies = defaultdict(list)
    for row, name in enumerate(source.ids):
        copies[name.partition("-")[0]].append(row)
    groups = [rows for rows in copies.values() if len(rows) > 1]
    stored = find_nodes(reader, "documents", [source.ids[row] for rows in groups for row in rows])
    label_of, ids = dict(zip(stored.keys, stored.labels, strict=True)), list(source.ids)
    for rows in groups:
        free, unmatched = defaultdict(list), []
        for row in reversed(rows):
            name = source.ids[row]
            free[_key(label_of[name]) if name in label_of else None].append(name)
        for row in rows:
            said = source.returned.get(row)
            names = free[None if not said else _key(said.written or said.label) if said.source == "given" else ""]
            if names:
                ids[row] = names.pop()
            else:
                unmatched.append(row)
        rest = [name for names in free.values() for name in names]
        for row, name in zip(unmatched, rest, strict=True):
            ids[row] = name
    return replace(source, ids=ids)


def _key(label: str | None) -> str:
    return class_key(label or "")
