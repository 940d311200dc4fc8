"""What the routes share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Query, Request

from gssl.corpus import Corpus
from gssl.corpus.database import Database
from gssl.corpus.labelling.history import Author
from gssl.corpus.loading.inputs import MAX_NAME
from gssl.jobs.queue import Jobs
from gssl.service.leases import Leases
from gssl.service.settings import Settings
from gssl.service.suggesting import SharedSuggestions


@dataclass(frozen=True)
class Service:
    """All that one running service holds. A route gets it as an argument of the type `TheService`."""

    settings: Settings
    database: Database
    open_corpus: Callable[[str], Corpus]
    jobs: Jobs
    suggestions: Callable[[str, str | None], SharedSuggestions]  # from a corpus's name and a class to find
    browser_link: Callable[[str], str | None]  # from a query
    review_leases: Leases = field(default_factory=Leases)
    check_leases: Leases = field(default_factory=Leases)


async def _service(request: Request) -> Service:
    return request.app.state.service


TheService = Annotated[Service, Depends(_service)]
# Names and ids go in the query: in a path, clients and proxies rewrite "/" and "..", even when escaped.
CorpusName = Annotated[str, Query(alias="corpus", min_length=1, max_length=MAX_NAME, description="The corpus's name.")]


def _corpus(service: TheService, name: CorpusName) -> Corpus:
    return service.open_corpus(name)


TheCorpus = Annotated[Corpus, Depends(_corpus)]
Person = Annotated[str | None, Query(max_length=100, description="A browser's own key. The page sends one.")]
Who = Annotated[str | None, Query(max_length=100, description="A name for the history.")]


def author(person: Person = None, who: Who = None) -> Author:
    """Return the author of a request's changes: the page if it sent a `person`'s key, and else the API."""
    return Author("page" if person else "api", (who or "").strip() or None)


TheAuthor = Annotated[Author, Depends(author)]
