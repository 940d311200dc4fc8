"""What a page test does when its browser is not installed."""

import os

import pytest


def missing_browser(reason):
    """Skip the test, or fail it if GSSL_TEST_REQUIRE_BROWSERS is set, as it is in CI."""
    if os.environ.get("GSSL_TEST_REQUIRE_BROWSERS"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
