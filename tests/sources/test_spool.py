from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl.sources.spool import spooled_texts


@given(st.lists(st.text(), max_size=8), st.slices(10))
def test_behaves_as_a_list(texts, part):
    spooled = spooled_texts(texts)
    assert list(spooled) == texts
    assert spooled[part] == texts[part]
    assert [spooled[place] for place in np.arange(-len(texts), len(texts))] == texts * 2
    with pytest.raises(IndexError):
        spooled[len(texts)]


def test_threads_read_across_blocks_at_once():
    texts = [f"{number} é" * (number % 200) for number in range(5000)] + ["long" * 400_000, ""]
    spooled = spooled_texts(texts)
    readers = [lambda: list(spooled), lambda: [spooled[place] for place in range(len(texts))]] * 2
    with ThreadPoolExecutor(4) as pool:
        assert all(result == texts for result in pool.map(lambda read: read(), readers))
