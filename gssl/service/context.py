"""What the routes share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request

from gssl.corpus import Corpus
from gssl.corpus.database import Database
from gssl.corpus.inputs import MAX_NAME
from gssl.jobs.queue import Jobs
from gssl.service.settings import Settings


@dataclass(frozen=True)
class Service:
    settings: Settings
    database: Database
    open_corpus: Callable[[str], Corpus]
    jobs: Jobs
    browser_link: Callable[[str], str | None]  # from a query


async def _service(request: Request) -> Service:
    return request.app.state.service


TheService = Annotated[Service, Depends(_service)]
# Names and ids go in the query: in a path, clients and proxies rewrite "/" and "..", even when escaped.
CorpusName = Annotated[str, Query(alias="corpus", min_length=1, max_length=MAX_NAME, description="The corpus's name.")]


def _corpus(service: TheService, name: CorpusName) -> Corpus:
    return service.open_corpus(name)


TheCorpus = Annotated[Corpus, Depends(_corpus)]
