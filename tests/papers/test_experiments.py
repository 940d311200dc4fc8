import json
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from gssl.cli import main, reproduce
from gssl.experiments import run, thesis
from gssl.experiments.ledger import ResultFiles
from gssl.experiments.statistics import differ, repeated_measures_anova
from gssl.experiments.talk import WEIGHTINGS
from gssl.experiments.task import Task, fetch_newsgroups, read_task
from gssl.methods.base import UNKNOWN
from gssl.methods.thesis.method import Thesis


def gssl(*arguments):
    return CliRunner().invoke(main, ["reproduce", *map(str, arguments)])


@pytest.fixture(scope="module")
def results(corpus_file, tmp_path_factory):
    out = tmp_path_factory.mktemp("results")
    result = gssl(corpus_file, "--out", out, "--draws", 2, "--default-draws", 1)
    assert result.exit_code == 0, result.output
    assert result.stdout.strip() == str(out / "topics" / "report.md")
    return out


def scores_in(out):
    return json.loads((out / "topics" / "scores.json").read_text())["scores"]


def test_the_report_has_every_table_and_picture(results):
    report = (results / "topics" / "report.md").read_text(encoding="utf-8")
    assert report.count("| modulation |") == 3 and "Repeated-measures ANOVA: F(2, 10)" in report
    assert "| labels a class | Graph | Bag of words | Linear SVM | gssl's default |" in report
    assert "brackets" not in report
    for picture in ("curves.png", "clouds.png"):
        assert (results / "topics" / picture).read_bytes().startswith(b"\x89PNG")
    assert all(word.startswith("c1w") for word in list(scores_in(results)["words"]["class1"])[:5])


def test_a_table_cell_is_what_the_method_gives(results, corpus_file):
    task = read_task(corpus_file)
    drawn = task.draw(20, 1)
    scores = Thesis(ff="trigrams", modulation="rbf").scores(task.features, task.known(drawn, task.features))
    assert scores_in(results)["Trigrams | rbf | 20 | 1"] == task.macro_f1(drawn, scores.documents[task.rows])


def test_a_run_resumes_and_builds_each_kernel_once(results, corpus_file, tmp_path, monkeypatch):
    built, build = [], thesis.build_kernel

    def interrupted(*arguments, **keywords):
        built.append(arguments[1])
        if len(built) == 4:
            raise KeyboardInterrupt
        return build(*arguments, **keywords)

    monkeypatch.setattr(thesis, "build_kernel", interrupted)
    command = (corpus_file, "--out", tmp_path, "--draws", 2, "--part", "tables", "--part", "curves")
    assert gssl(*command).exit_code != 0
    assert gssl(*command).exit_code == 0
    assert len(built) == 1 + 3 + 4 + 11 + 8  # the interrupted one; none, cos, rbf and rbf+cos
    assert scores_in(tmp_path).items() < scores_in(results).items()


def test_two_runs_into_one_folder_keep_each_others_scores(tmp_path):
    first, second = ResultFiles(tmp_path, "corpus"), ResultFiles(tmp_path, "corpus")
    first.record({("a", 1): 10})
    second.record({("b", 1): 20})
    assert [ResultFiles(tmp_path, "corpus").get(name, 1) for name in "ab"] == [10, 20]


def test_results_of_another_seed_are_not_mixed_in(results, corpus_file):
    result = gssl(corpus_file, "--out", results, "--seed", 1)
    assert result.exit_code == 1 and "another corpus, language, seed" in result.output


def test_a_corpus_with_a_split_gets_the_talks_table(topical, tmp_path):
    texts, truth = topical()
    wrong_in_test = np.where(np.arange(90) < 60, truth, (truth + 1) % 3)
    rows = [
        {"text": texts[i], "label": str(wrong_in_test[i]), "split": "Train" if i < 60 else "test"} for i in range(90)
    ]
    (tmp_path / "topics.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert gssl(tmp_path / "topics.jsonl", "--out", tmp_path).exit_code == 0
    scores = scores_in(tmp_path)
    assert list(scores) == [f"talk | {name}" for name in WEIGHTINGS]
    assert all(accuracy < 20 for _, accuracy in scores.values())  # so the test labels were not trained on


def test_the_talk_splits_a_corpus_that_has_no_split(corpus_file, tmp_path):
    assert gssl(corpus_file, "--out", tmp_path, "--part", "talk").exit_code == 0
    assert 80 < scores_in(tmp_path)["talk | TW-IDF, degree"][1] <= 100


def test_draws_are_even_nested_and_seeded(corpus_file):
    task = read_task(corpus_file)
    small, large = task.draw(2, 0), task.draw(10, 0)
    assert len(task.rows) == 120 and np.bincount(large[large != UNKNOWN]).tolist() == [10, 10, 10]
    assert (large == small)[small != UNKNOWN].all() and (large == task.truth)[large != UNKNOWN].all()
    assert (task.draw(10, 1) != large).any() and (read_task(corpus_file, seed=1).draw(10, 0) != large).any()
    assert task.macro_f1(large, np.eye(3)[task.truth] * (large == UNKNOWN)[:, None]) == 100
    assert task.macro_f1(large, np.zeros((120, 3))) == 0


def test_unfit_corpora_get_a_message(corpus_file, tmp_path):
    (tmp_path / "tiny.csv").write_text("text,label\nhello,a\nworld,b\n")
    assert "Use a larger" in gssl(tmp_path / "tiny.csv", "--out", tmp_path).output
    assert "No class starts with 'x'" in gssl(corpus_file, "--out", tmp_path, "--classes", "x").output
    assert "two or more classes" in gssl(corpus_file, "--out", tmp_path, "--classes", "class1").output
    assert "Cannot keep results" in gssl(corpus_file, "--out", tmp_path / "tiny.csv").output


def test_the_fetch_asks_for_the_thesis_subset(monkeypatch):
    asked = {}
    posts = SimpleNamespace(data=["x", "y"], target=[1, 0], target_names=["a", "b"])
    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", lambda **options: asked.update(options) or posts)
    assert fetch_newsgroups() == Task("20newsgroups", ["x", "y"], ["b", "a"])
    assert asked == {"subset": "train", "remove": ("headers", "footers", "quotes")}


def test_with_two_conditions_the_anova_is_a_paired_t_test():
    scores = np.random.default_rng(0).normal(size=(11, 2)) + np.arange(11)[:, None] + [0, 1]
    anova, paired = repeated_measures_anova(scores), stats.ttest_rel(*scores.T)
    assert anova.degrees == (1, 10)
    assert (anova.f, anova.p, anova.pairs[0, 1]) == pytest.approx((paired.statistic**2, paired.pvalue, paired.pvalue))
    assert repeated_measures_anova(np.ones((4, 3))) is None


def test_the_t_test_marks_only_real_differences():
    low = np.array([60.0, 61, 62])
    assert differ(low, low + 3) and not differ(low, low + 2)  # p is 0.02 and 0.07
    assert not differ(np.ones(3), np.ones(3)) and not differ(low[:1], low[1:2])


def test_the_command_lists_the_parts_that_exist():
    assert reproduce.PARTS == run.PARTS
