from tests.cli.conftest import gssl  # noqa: F401
from tests.store.conftest import corpus, new_corpus, small_batches  # noqa: F401
