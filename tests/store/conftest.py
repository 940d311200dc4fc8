from uuid import uuid4

import pytest

from gssl import Corpus
from gssl.store.batches import Batch


@pytest.fixture(scope="session")
def new_corpus(driver):
    return lambda **options: Corpus(f"corpus {uuid4().hex}", driver, **options)


@pytest.fixture
def corpus(new_corpus):
    return new_corpus()


@pytest.fixture
def small_batches(monkeypatch):
    """So that a few documents span several pages and transactions."""
    for name, size in {"nodes": 7, "edges": 40, "edges_read": 60, "characters": 3000}.items():
        monkeypatch.setattr(Batch, name, size)
