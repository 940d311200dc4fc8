"""The errors a user can mend. Each message says what happened and what to do next."""

from collections.abc import Iterable
from itertools import islice


class GsslError(Exception):
    """The root of gssl's errors."""


class InputError(GsslError, ValueError):
    """A file, a label or an option that cannot be used."""


class AttachedError(InputError):
    """Nodes that are to be deleted have relationships of the user's."""

    def __init__(self, finding: str) -> None:
        super().__init__(f"{finding} Nothing was changed. To delete them too, add --detach.")
        self.finding = finding


class NotFoundError(GsslError, LookupError):
    """No corpus, document or word of that name."""


class EmptyError(InputError):
    """A source holds no document."""


class NotReadyError(GsslError):
    """The corpus is being written, was left half-written, or lacks an earlier step."""


class DatabaseError(GsslError):
    """Neo4j cannot be fetched, started, reached or used."""


class QuotaError(DatabaseError):
    """The server allows only `limit` nodes or relationships, as Aura's free tier does. `what` says which."""

    def __init__(self, limit: int, what: str, advice: str = "Drop another corpus, or use a larger server.") -> None:
        super().__init__(f"This Neo4j holds at most {limit:,} {what}. {advice}")
        self.limit = limit
        self.what = what

    def saying(self, advice: str) -> "QuotaError":
        """Return the same error with this advice."""
        return QuotaError(self.limit, self.what, advice)


class TeacherError(GsslError):
    """The language model, or the function that stands in for one, cannot be reached or gives no answers."""


class MissingExtraError(GsslError, ImportError):
    """An optional dependency is not installed."""

    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(f"{purpose} needs the '{extra}' extra. In gssl's folder, run: pip install \".[{extra}]\"")


def some(values: Iterable[object], most: int = 5) -> str:
    """Quote the first `most` of the offending `values` for a message, each cut to 80 characters."""
    first = list(islice(values, most + 1))
    shown = [text if len(text) <= 80 else f"{text[:77]}..." for text in map(repr, first[:most])]
    return ", ".join(shown) + (" and more" if len(first) > most else "")


def shown(text: str) -> str:
    """Return `text` with its control characters spelled out, so that it cannot drive the terminal."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
