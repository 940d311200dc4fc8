"""Signs that a file is not what a corpus holds: other texts under its ids, or its texts under other ids."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from shlex import quote
from typing import Literal

from gssl.errors import InputError, some
from gssl.sources import Documents
from gssl.sources.identity import is_text_id
from gssl.store.documents import digest
from gssl.store.record import CorpusRecord
from gssl.text import Analyzer, TextSettings, stop_words

ReplaceTexts = Literal["keep-labels", "drop-labels"]

RELATED = 0.5  # of the shorter text's words, in both texts
EDITED = 0.8
MUCH = 0.25  # of a corpus
LEAST_OF_MANY = 3
FEW_IN_COMMON = 0.2  # of a file or a corpus, whichever is smaller; unrelated ones share texts such as "ok"
SHORT = 100  # characters; in such a text, one mended word may be all there is


def likenesses(old_texts: Sequence[str], new_texts: Sequence[str], settings: TextSettings) -> list[float]:
    """Return how like each old text its new one is, from 0 to 1. One that only gained or lost a part is the same."""
    analyzer = Analyzer(settings)
    stop = set(stop_words(settings))

    def likeness(old: str, new: str) -> float:
        before, after = (set(words) - stop or set(words) for words in map(analyzer.lemmas, (old, new)))
        shared = len(before & after) / max(min(len(before), len(after)), 1) if before else 1
        is_mended = shared < EDITED and len(old + new) < SHORT and SequenceMatcher(None, old, new).ratio() >= EDITED
        return EDITED if is_mended else shared

    return list(map(likeness, old_texts, new_texts))


def check_same_documents(record: CorpusRecord, likeness: Mapping[str, float], labelled: set[str], known: int) -> None:
    """Refuse a file that would replace many texts, or a `labelled` one by an unrelated text.

    `likeness` is by id, for the texts that differ among the `known` ids of the file.
    """
    unrelated = [name for name, value in likeness.items() if value < RELATED]
    rewritten = [name for name, value in likeness.items() if value < EDITED]
    if len(rewritten) >= LEAST_OF_MANY and (len(rewritten) > MUCH * record.documents or len(unrelated) > known / 2):
        fault = f"the texts of {len(rewritten):,} of its {record.documents:,} documents (ids {some(rewritten, 3)})"
    elif lost := [name for name in unrelated if name in labelled]:
        fault = f"labelled texts by unrelated ones (ids {some(lost)})"
    else:
        return
    raise InputError(
        f"Nothing was loaded into corpus {record.name!r}: this would replace {fault}.\n"
        "If they are other documents, load them into another corpus with --corpus, or give them ids of their own.\n"
        "If they are to take the old ones' place, add --replace-texts drop-labels.\n"
        "If they are the same documents in other words, add --replace-texts keep-labels."
    )


def check_same_ids(
    record: CorpusRecord, source: Documents, added: list[int], missing: Mapping[str, int], was: str | None
) -> None:
    """Refuse a file whose `added` rows are the stored texts under other ids.

    `missing` holds the digests of the stored documents that the file lacks, and `was` names their id column.
    """
    stored = {counted: name for name, counted in missing.items()}
    new = {digest(source.texts[row]) for row in added}
    twins = [stored[counted] for counted in new & stored.keys()]
    if not twins or len(twins) < min(len(new), len(stored)) / 2:
        return
    if is_text_id(twins[0]):
        if source.has_ids:
            _refuse_doubling(record, twins, "Its ids came from the texts. Add --id-column '' to get them so again.")
    elif was or not source.has_ids:
        column = f"the column {was!r}" if was else "a column"
        _refuse_doubling(record, twins, f"Its ids came from {column}. Name that with --id-column.")


def check_related(record: CorpusRecord, known: int, rows: int) -> None:
    """Stop a file of that many `rows` if the corpus that has its name holds hardly any of them."""
    if known < FEW_IN_COMMON * min(rows, record.documents):
        name = quote(record.name)
        raise InputError(
            f"Nothing was loaded: there is a corpus {record.name!r} already, with {known:,} of these {rows:,} texts.\n"
            "If they are unrelated to it, give them a corpus of their own with --corpus NAME.\n"
            f"To add them to it, say so with --corpus {name}."
        )


def _refuse_doubling(record: CorpusRecord, twins: list[str], remedy: str) -> None:
    raise InputError(
        f"Nothing was loaded into corpus {record.name!r}: it has {len(twins):,} of these texts under other ids, "
        f"such as {some(sorted(twins), 3)}, and would hold them twice. {remedy} "
        "To replace those documents and lose their labels, add --remove-missing."
    )
