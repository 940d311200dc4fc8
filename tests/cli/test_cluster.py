"""Corpora in parts, and a real Dask scheduler with two worker processes."""

import json
import os
import pickle
import signal
from pathlib import Path
from uuid import uuid4

import pandas as pd
import pytest
from distributed import Client, LocalCluster

import gssl as library
from gssl import cluster
from gssl.cluster import for_each
from gssl.errors import GsslError
from gssl.features import embedding
from gssl.model import parts as in_parts
from gssl.model import saved
from gssl.model.parts_sample import PartsSample
from gssl.sources import Columns
from tests import stored
from tests.cli.test_round_trip import rows_of

ROWS = [{"key": row["id"], "body": row["text"], "kind": row["label"]} for row in stored.topical(600, labelled=12)]
COLUMNS = "--id-column", "key", "--text-column", "body"


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "parts" / "year=2026").mkdir(parents=True)
    for number in range(12):
        frame = pd.DataFrame(ROWS[number::12])
        if number % 2:
            frame.to_parquet(folder / f"part-{number}.parquet")
        else:
            frame.to_json(folder / f"part-{number}.jsonl", orient="records", lines=True)
    (folder.parent / "_SUCCESS").touch()
    return folder.parent


@pytest.fixture
def model(tmp_path):
    library.GraphClassifier().fit([row["body"] for row in ROWS], [row["kind"] for row in ROWS]).save(tmp_path / "model")
    return tmp_path / "model"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def written(folder):
    files = sorted(Path(folder).glob("year=2026/*"))
    frames = [pd.read_parquet(file) if file.suffix == ".parquet" else pd.read_json(file, lines=True) for file in files]
    return pd.concat(frames).set_index("id")


def test_workers_write_what_one_machine_does_and_a_rerun_skips_finished_parts(gssl, client, folder, model):
    def predict(out, *more, **options):
        return gssl("predict", folder, "--model", model, *COLUMNS, "--out", out, *more, **options)

    assert "600 documents in 12 parts" in predict("there", "--scheduler", client.scheduler.address).stdout
    predict("here")
    assert contents("there") == contents("here")
    assert written("here").label.to_dict() == {f"d{i}": stored.topic_of(i) for i in range(600)}
    Path("here/year=2026/part-3.parquet").unlink()
    with (folder / "year=2026/part-0.jsonl").open("a") as part:
        part.write(json.dumps({"key": "new", "body": "red0 red1"}))
    assert "101 documents in 2 parts. 10 parts were finished" in predict("here").stdout
    assert "in 12 parts" in predict("here", "--min-confidence", 0.5).stdout
    assert "is the input" in predict(folder / "labels", status=1).stderr
    (folder / "bad.jsonl").write_text('{"key": 1}')
    assert (
        "bad.jsonl: There is no column 'body'"
        in predict("there", "--scheduler", client.scheduler.address, status=1).stderr
    )


def test_a_worker_that_is_killed_midway_changes_nothing(client, folder, model, tmp_path):
    loaded, columns = library.load(model), {"id_column": "key", "text_column": "body"}
    loaded.predict_parts(folder, tmp_path / "here", **columns)

    def die_in_a_write(marker=tmp_path / "killed"):
        import gssl.sources.tables as tables

        write = tables.WRITERS[".parquet"]

        def write_and_die(*arguments):
            write(*arguments)
            if not marker.exists():
                marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)

        tables.WRITERS[".parquet"] = write_and_die

    client.run(die_in_a_write)
    with library.on_cluster(client):
        assert loaded.predict_parts(folder, tmp_path / "there", **columns).documents == 600
    assert (tmp_path / "killed").exists() and contents(tmp_path / "there") == contents(tmp_path / "here")


def test_texts_in_memory_are_predicted_by_the_workers_too(client, model, monkeypatch):
    monkeypatch.setattr(saved, "TEXTS_AT_ONCE", 50)
    texts, loaded = [row["body"] for row in ROWS], library.load(model)
    with library.on_cluster(client):
        there = loaded.predict_proba(texts)
        assert os.getpid() not in set(for_each(lambda *_: os.getpid(), None, range(9)))
    assert (there == loaded.predict_proba(texts)).all()


def test_workers_embed_as_one_machine_does(client, monkeypatch):
    monkeypatch.setattr(embedding, "CHUNK", 7)
    texts = [row["body"] for row in ROWS[:30]] + ["", ROWS[0]["body"]]
    with library.on_cluster(client):
        there = embedding.embed(texts, "default", keep=False)
    assert there == pytest.approx(embedding.embed(texts, "default", keep=False), abs=1e-6)


def test_a_sample_is_stored_and_the_workers_label_the_rest(gssl, client, folder):
    name = uuid4().hex
    command = (
        "run",
        folder,
        "--corpus",
        name,
        "--sample",
        90,
        "--out",
        "labels",
        "--scheduler",
        client.scheduler.address,
    )
    assert "102 documents. 12 given" in gssl(*command, *COLUMNS, "--label-column", "kind").stdout
    found = written("labels")
    assert found.label.to_dict() == {f"d{i}": stored.topic_of(i) for i in range(600)}
    assert set(found.index[found.source == "given"]) == {f"d{i}" for i in range(12)}
    for row in rows_of(gssl("predictions", "--corpus", name)):
        assert found.confidence[row["id"]] == pytest.approx(float(row["confidence"]))
    assert "12 parts were finished" in gssl(*command).stderr


def test_a_sample_does_not_depend_on_how_the_corpus_is_cut(folder, tmp_path):
    pd.DataFrame(ROWS[::-1]).assign(year=2026).to_csv(whole := tmp_path / "whole.csv", index=False)
    columns = {"id_column": "key", "text_column": "body", "label_column": "kind"}
    one, many = (PartsSample.of(in_parts.Parts.of(source, Columns(), columns), 40) for source in (whole, folder))
    assert (one.others, one.labelled) == (many.others, many.labelled) and len(one.others) == 40


def test_an_empty_part_and_the_columns_of_a_folder(gssl, folder, driver, tmp_path):
    (folder / "year=2026" / "part-20.jsonl").touch()
    pd.DataFrame(ROWS[:1]).iloc[:0].to_parquet(folder / "year=2026" / "part-21.parquet")
    options = "--label-column", "kind", "--corpus", tmp_path.name, "--embedding", "none"
    gssl("run", folder, *COLUMNS, *options, "--link", "year", "--sample", 30, "--out", "labels")
    assert len(written("labels")) == len(ROWS)
    assert {row[:2] for row in stored.memberships(driver, tmp_path.name)} == {("year", "2026")}
    assert "year" in library.Corpus(tmp_path.name, driver).columns().others.values()


@pytest.mark.parametrize("out", ["s3://bucket/x", "gs://bucket/x.csv"])
def test_an_address_is_no_folder(gssl, folder, model, tmp_path, out):
    assert "only paths of this machine" in gssl("predict", folder, "--model", model, "--out", out, status=1).output
    assert "only paths of this machine" in gssl("predict", out, "--model", model, status=1).output
    assert not list(tmp_path.glob("*:"))


def test_paths_travel_without_the_module_of_one_python():
    sent = pickle.dumps(cluster._Opaque({"parts": [Path("a/b")]}))
    assert b"pathlib" not in sent and pickle.loads(sent).value == {"parts": [Path("a/b")]}


def test_a_cluster_without_a_worker_or_without_gssl(client, monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 1)
    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as empty, pytest.raises(GsslError, match="has no worker"):  # noqa: SIM117
        with library.on_cluster(empty.scheduler_address):
            list(for_each(pow, 2, [1]))

    client.run(exec, "import sys; sys.kept = sys.modules.get('gssl'); sys.modules['gssl'] = None")
    with pytest.raises(GsslError, match="A Dask worker lacks gssl"), library.on_cluster(client):
        pass
    client.run(exec, "import sys; del sys.modules['gssl']; sys.kept and sys.modules.update(gssl=sys.kept)")
