import pytest

from tests.browsers import missing_browser


@pytest.mark.parametrize(("required", "outcome"), [("", pytest.skip.Exception), ("1", pytest.fail.Exception)])
def test_a_missing_browser_fails_only_where_browsers_are_required(monkeypatch, required, outcome):
    monkeypatch.setenv("GSSL_TEST_REQUIRE_BROWSERS", required)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception), match="needs Chromium") as raised:
        missing_browser("needs Chromium")
    assert raised.type is outcome
