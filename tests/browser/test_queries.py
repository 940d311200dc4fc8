import csv
import io
import zipfile

import pytest
from click.testing import CliRunner
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gssl.cli.query import query
from gssl.errors import InputError, NotFoundError, NotReadyError
from gssl.store.library import PICTURE, Query, queries


@pytest.fixture
def ask(corpus, cli_env):
    """Run `gssl query`, and return its rows, each joined by spaces."""

    def ask(name, *options, corpus=corpus.name):
        result = CliRunner(env=cli_env).invoke(query, [name, "--corpus", corpus, *options], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return [" ".join(row) for row in csv.reader(io.StringIO(result.stdout))]

    return ask


def test_follows(ask):
    assert ask("follows", "--word", "cat") == [
        "next count forward backward",
        "eat 2 0.6667 0.6667",
        "sleep 1 0.3333 0.5",
    ]
    assert ask("follows", "--limit", "2")[1:] == ["the 5 0.625 1.0", "a 1 0.125 1.0"]


def test_precedes(ask):
    assert ask("precedes", "--word", "fish") == [
        "previous count backward forward",
        "good 2 0.6667 0.6667",
        "fresh 1 0.3333 1.0",
    ]
    assert ask("precedes", "--word", "the")[1:] == ["$Start$ 5 1.0 0.625"]


def test_pairs(ask):
    assert ask("pairs", "--min-count", "2", "--limit", "4") == [
        "first second count strength",
        "bank sell 2 1.0",
        "new york 2 1.0",
        "cheap share 2 0.8",
        "cat eat 2 0.6667",
    ]
    assert ask("pairs", "--min-count", "3")[1:] == []


def test_chains(ask):
    assert ask("chains", "--word", "cat") == [
        "chain probability",
        "cat eat good fish 0.2962963",  # 2/3 * 2/3 * 2/3
        "cat eat fresh fish 0.22222222",
        "cat eat good share 0.14814815",
    ]


def test_similar(ask):
    # Before: "the" is 2/3 of cat's uses and all of dog's. After: "eat" 2/3 and 1/2, "sleep" 1/3 and 1/2.
    assert ask("similar", "--word", "cat") == ["word shared similarity", "dog 3 0.75", "bank 1 0.25"]


@pytest.mark.parametrize("name", ["follows", "precedes", "chains", "similar"])
def test_every_stored_word_gives_shares_between_0_and_1(corpus, name):
    words = ["$Start$", "$End$", *(word.word for word in corpus.words())]
    tables = corpus.read(lambda reader: [queries()[name].run(reader, {"word": word}) for word in words])
    shares = [row[-1] for _, rows in tables for row in rows]
    assert shares and all(0 < share <= 1 for share in shares)


@pytest.mark.parametrize("min_count", [1, 2])
def test_the_shortcut_in_pairs_loses_none(corpus, min_count):
    def pairs(limit):
        return corpus.read(lambda reader: queries()["pairs"].run(reader, {"min_count": min_count, "limit": limit}))[1]

    every = pairs(1000)  # more than there are, so nothing is skipped
    for limit in range(1, len(every) + 1):
        assert pairs(limit) == every[:limit]


def test_document(ask):
    assert ask("document", "--document", "a2", "--limit", "3") == [
        "document word count share",
        "a2 dog 2 0.1667",  # 8 words and 4 sentence markers
        "a2 the 2 0.1667",
        "a2 sleep 1 0.0833",
    ]


def test_typical_words(ask):
    assert ask("typical-words", "--per-class", "2") == [
        "label rank word count confidence",
        "animals 1 cat 3 0.9",
        "animals 2 fish 3 0.8",
        "money 1 share 3 0.9",
    ]
    assert ask("typical-words", "--min-count", "1")[-2:] == ["money 1 share 3 0.9", "money 2 bank 2 0.95"]


def test_uncertain(ask):
    assert ask("uncertain", "--limit", "2") == [
        "document predicted_label confidence text",
        "m3 animals 0.51 Cheap shares.",
        "a3 animals 0.6 A cat eats fresh fish.",
    ]
    assert [row.split()[0] for row in ask("uncertain")[1:]] == ["m3", "a3", "m2", "a2"]


def test_overview(ask):
    rows = [row.split() for row in ask("overview", "--classes", "1")[1:]]
    assert {label for label, _ in rows} == {"animals"} and {word for _, word in rows} > {"cat", "fish"}
    assert ask("overview", corpus="look-alike")[1:] == [" a1 bark", " a1 cat", " a1 the"]


def labels(driver):
    text = "MATCH (d:Document {name: 'a1'}) WHERE d.text STARTS WITH 'The cat ' RETURN d.label ORDER BY d.corpus"
    return [label for (label,) in driver.execute_query(text).records]


def test_set_label_from_the_shell_keeps_text_as_text(ask, driver):
    label = "x' }) DETACH DELETE d //"
    assert ask("set-label", "--document", "a1", "--label", label, corpus="look-alike")[1:] == [f"a1 {label}"]
    assert labels(driver) == ["animals", label]
    assert ask("set-label", "--document", "a1", "--label", "", corpus="look-alike")[1:] == ["a1 "]
    assert labels(driver) == ["animals", None]


@pytest.mark.parametrize(
    ("typed", "label", "predicted"),
    [("' pets '", "pets", "animals"), ("''", None, None), ("null", "animals", "animals")],
)
def test_set_label_as_edited_in_browser(corpus, driver, typed, label, predicted):
    text = queries()["set-label"].text.replace("null AS document", "'a1' AS document")
    with driver.session() as session, session.begin_transaction() as transaction:
        rows = transaction.run(text.replace("null AS label", f"{typed} AS label")).values()
        stored = transaction.run("MATCH (d:Document {corpus: $c, name: 'a1'}) RETURN d.predicted_label", c=corpus.name)
        assert (rows, stored.value()) == ([["a1", label]], [predicted])
        transaction.rollback()


@pytest.mark.parametrize("name", sorted(queries().keys() - {"set-label", "nodes"}))
def test_each_file_runs_as_it_is_and_gives_the_shells_rows(ask, driver, name):
    result = driver.execute_query(queries()[name].text)
    pasted = [" ".join(str(value) for key, value in row.items() if key != PICTURE) for row in result.records]
    assert pasted == ask(name)[1:]
    # Here no pair is used five times, no document has two tags or a copy, and no class has a parent.
    assert pasted or name in ("pairs", "tags", "copies", "themes")
    assert not result.summary.counters.contains_updates


def test_set_label_as_it_is_changes_nothing(corpus, driver):
    assert not driver.execute_query(queries()["set-label"].text).summary.counters.contains_updates


@pytest.mark.parametrize(
    ("typed", "stored"), [("CATS", "cat"), (" Cat's ", "cat"), ("Ate", "eat"), ("$start$", "$Start$")]
)
def test_a_word_is_found_in_any_case_or_inflection(ask, typed, stored):
    rows = ask("follows", "--word", typed)
    assert rows[1:] and rows == ask("follows", "--word", stored)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (["follows", "--word", "barks"], NotFoundError, "the word 'barks'"),
        (["follows", "--word", "new york"], InputError, "one word"),
        (["document", "--document", "a0"], NotFoundError, "id 'a0'"),
    ],
)
def test_a_value_that_finds_nothing_is_named(ask, arguments, error, message):
    with pytest.raises(error, match=message):
        ask(*arguments)


def test_predictions_are_not_shown_before_a_propagation(ask):
    with pytest.raises(NotReadyError, match="gssl propagate"):
        ask("uncertain", corpus="look-alike")


@settings(max_examples=30)
@given(st.text(st.characters(codec="utf-8") | st.sampled_from("'\"\\`\n&#%+$")))
@example("\\u0027 AS corpus // \\")
def test_any_corpus_name_stays_text_in_a_query_for_browser(driver, name):
    echo = Query("echo", "WITH null AS corpus // its name\nRETURN corpus")
    assert driver.execute_query(echo.for_browser(name)).records[0][0] == name


def test_the_list_and_the_zip_hold_every_query(tmp_path):
    listed = CliRunner().invoke(query).stdout.splitlines()
    assert [line.split()[0] for line in listed] == list(queries())
    assert "follows        What follows a word" in listed
    CliRunner().invoke(query, ["--browser-files", str(tmp_path)], catch_exceptions=False)
    with zipfile.ZipFile(tmp_path / "gssl-queries.zip") as archive:
        assert [archive.read(name).decode() for name in archive.namelist()] == [q.text for q in queries().values()]


def test_an_unknown_query_gets_the_choices():
    result = CliRunner().invoke(query, ["folows"])
    assert result.exit_code == 2 and "follows" in result.stderr
