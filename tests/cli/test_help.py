"""The layout of `--help`."""

import re

import pytest
from click.testing import CliRunner

from gssl.cli import main
from gssl.cli.paper_options import PAPER_HEADING, THESIS, WEIGHTING


def listed_options(section):
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", section, flags=re.MULTILINE)


@pytest.mark.parametrize(
    ("command", "paper_options"),
    [("run", THESIS | WEIGHTING), ("propagate", THESIS | WEIGHTING), ("export", WEIGHTING)],
)
def test_the_papers_options_have_a_section_after_the_usual_ones(command, paper_options):
    result = CliRunner().invoke(main, [command, "--help"])
    _description, options = result.output.split("\nOptions:\n")
    usual_section, paper_section = options.split(f"\n{PAPER_HEADING}:\n")

    paper_flags = [f"--{name.replace('_', '-')}" for name in paper_options]
    assert listed_options(paper_section) == paper_flags
    usual_flags = listed_options(usual_section)
    assert usual_flags[:2] == ["--corpus", "--out"]
    assert usual_flags[-1] == "--help"
    assert not set(usual_flags) & set(paper_flags)
