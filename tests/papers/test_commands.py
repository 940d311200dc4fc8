import csv
import io
from dataclasses import fields

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

from gssl import GraphClassifier, GraphOfWordsVectorizer
from gssl.cli import main, paper_options
from gssl.graph.centrality import CENTRALITIES
from gssl.graph.weighting import WEIGHTINGS, Weighting
from gssl.methods.thesis import options
from gssl.methods.thesis.options import ThesisOptions

PHRASES = ["We love New York.", "New York is big.", "A new car in New York.", "Los Angeles and Los Alamos."]


@pytest.fixture(scope="module")
def gssl(cli_env):
    def run(*arguments, corpus="papers", status=0):
        result = CliRunner(env=cli_env).invoke(main, [*map(str, arguments), "--corpus", corpus])
        assert result.exit_code == status, result.output
        return result.output if status else list(csv.DictReader(io.StringIO(result.stdout)))

    return run


@pytest.fixture(scope="module")
def stored(gssl, topical, tmp_path_factory):
    texts, truth = topical()
    labels = [f"$c{label}$" if i < 15 else None for i, label in enumerate(truth)]
    path = tmp_path_factory.mktemp("stored") / "papers.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text", "label"), *zip(range(90), texts, labels, strict=True)])
    gssl("ingest", path)
    gssl("propagate", "--method", "thesis")
    yield texts, labels
    gssl("drop", "--yes")


def test_the_command_line_offers_every_option_and_choice():
    assert set(paper_options.THESIS) == {field.name for field in fields(ThesisOptions)}
    assert set(paper_options.WEIGHTING) == {field.name for field in fields(Weighting)}
    offered = paper_options.THESIS | paper_options.WEIGHTING
    for name, choices in {
        "df": options.DF_WEIGHTS,
        "ff": options.FF_WEIGHTS,
        "normalise": options.NORMALISATIONS,
        "algorithm": options.ALGORITHMS,
        "weighting": WEIGHTINGS,
        "centrality": CENTRALITIES,
    }.items():
        assert tuple(offered[name]["type"].choices) == choices


def test_the_thesis_on_the_stored_graph_equals_the_one_in_memory(gssl, stored):
    gssl(
        "propagate", "--method", "thesis", "--ff", "cooccurrence", "--sentence-count", "--gamma", "AUTO", "--window", 4
    )
    chosen = {"ff": "cooccurrence", "sentence_count": True, "gamma": "auto", "window": 4}
    in_memory = GraphClassifier(method="thesis", options=chosen).fit(*stored)
    rows = gssl("predictions")
    assert [row["label"] for row in rows] == list(in_memory.transduction_)
    assert [float(row["confidence"]) for row in rows] == pytest.approx(
        in_memory.label_distributions_.max(axis=1), abs=1e-3
    )


def test_export_with_graph_of_words_weights(gssl, stored, tmp_path):
    gssl("export", "--out", tmp_path, "--weighting", "tw-idf", "--centrality", "closeness", "--directed")
    expected = GraphOfWordsVectorizer(centrality="closeness", directed=True).fit_transform(stored[0])
    assert np.allclose(sparse.load_npz(tmp_path / "DF.npz").toarray(), expected.toarray())


def test_words_lists_and_draws_each_class(gssl, stored, tmp_path):
    gssl("propagate", "--reset-options")
    rows = gssl("words", "--top", 3)
    assert [(row["label"], row["word"][:2]) for row in rows] == [(f"$c{i // 3}$", f"c{i // 3}") for i in range(9)]
    assert gssl("words", "--cloud", tmp_path / "clouds.png", "--label", "$c1$") == []
    assert (tmp_path / "clouds.png").read_bytes().startswith(b"\x89PNG")
    assert "No word has the label 'other'" in gssl("words", "--label", "other", status=1)
    assert "Name a .png" in gssl("words", "--cloud", tmp_path / "clouds.doc", status=1)
    assert "not a font" in gssl("words", "--cloud", tmp_path / "clouds.png", "--font", __file__, status=1)


def test_pairs_are_normalised_either_way(gssl, tmp_path):
    (tmp_path / "places.csv").write_text("\n".join(["text", *PHRASES]))
    gssl("ingest", tmp_path / "places.csv", "--lemmatizer", "none", corpus="places")
    assert gssl("pairs", "--min-count", 2, corpus="places") == [
        {"first": "new", "second": "york", "probability": "1.0", "count": "3"}
    ]
    outgoing = gssl("pairs", "--normalise", "outgoing", "--min-count", 1, "--min-probability", 0.7, corpus="places")
    assert outgoing[0] == {"first": "new", "second": "york", "probability": "0.75", "count": "3"}
    assert "gssl propagate" in gssl("words", corpus="places", status=1)
    gssl("drop", "--yes", corpus="places")
