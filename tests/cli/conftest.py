import pytest
from click.testing import CliRunner

from gssl.cli import main


@pytest.fixture
def gssl(cli_env, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, cli_env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke
