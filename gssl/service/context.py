"""What the routes share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request

from gssl.corpus.inputs import MAX_NAME
from gssl.service.corpora import Corpora, ServedCorpus
from gssl.service.jobs import Jobs
from gssl.service.settings import Settings


@dataclass(frozen=True)
class Service:
    settings: Settings
    corpora: Corpora
    jobs: Jobs
    browser_link: Callable[[str], str | None]  # from a query


async def _service(request: Request) -> Service:
    return request.app.state.service


TheService = Annotated[Service, Depends(_service)]
# Names and ids go in the query: in a path, clients and proxies rewrite "/" and "..", even when escaped.
CorpusName = Annotated[str, Query(alias="corpus", min_length=1, max_length=MAX_NAME, description="The corpus's name.")]


def _corpus(service: TheService, name: CorpusName) -> ServedCorpus:
    return service.corpora.get(name)


TheCorpus = Annotated[ServedCorpus, Depends(_corpus)]
