import json
import pickle
import shutil
import sqlite3

import huggingface_hub
import numpy as np
import onnxruntime
import pytest
import safetensors.numpy

from gssl import GraphClassifier
from gssl.errors import InputError
from gssl.features.embedding import embed, forget, pinned
from gssl.features.encoder import Encoder
from gssl.features.model_files import DEFAULT_MODEL, POOLED, ModelName

MODEL = "Xenova/all-MiniLM-L6-v2"
TEXTS = ["The cat chased a mouse.", "A kitten hunts a rat.", "Shares fell sharply.", "The stock market dropped."]


def model_folder(name):
    return ModelName.of(name).files().folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GSSL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def folder(tmp_path):
    """The model as a user's own folder."""
    folder = tmp_path / "model"
    (folder / "1_Pooling").mkdir(parents=True)
    (folder / "model.onnx").symlink_to(model_folder(MODEL) / "onnx/model.onnx")
    (folder / "tokenizer.json").write_bytes((model_folder(MODEL) / "tokenizer.json").read_bytes())
    return folder


def test_texts_of_like_meaning_are_close_and_blank_ones_are_zero():
    vectors = embed([*TEXTS, " ", "\ud800 " + "long " * 10_000], MODEL)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1, 1, 0, 1], abs=1e-5)
    assert np.argsort(-vectors[:4] @ vectors[:4].T)[:, 1].tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("model", [MODEL, "default"])
def test_a_vector_does_not_depend_on_its_batch(home, model):
    texts = [*TEXTS, "The dog chased a ball.", TEXTS[0]]
    alone = np.vstack([embed([text], model, keep=False) for text in texts])
    np.testing.assert_allclose(embed(texts, model, keep=False), alone, atol=1e-6)
    assert not home.exists()


def test_each_text_is_embedded_once(monkeypatch):
    first = embed(TEXTS[:3], MODEL)
    asked, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: asked.extend(texts) or encode(self, texts))
    np.testing.assert_array_equal(embed(TEXTS[::-1] * 2, MODEL)[:4:-1], first)
    assert [text for text in asked if text in TEXTS] == TEXTS[3:]


def test_a_home_that_cannot_be_written_is_no_obstacle(home):
    home.write_text("a file in place of the folder")
    np.testing.assert_array_equal(embed(TEXTS, "default"), embed(TEXTS, "default", keep=False))


def test_a_folder_is_read_as_its_configuration_says(folder):
    mean = embed(TEXTS, folder)
    np.testing.assert_allclose(mean, embed(TEXTS, MODEL), atol=1e-6)
    (folder / "1_Pooling/config.json").write_text(
        json.dumps({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False})
    )
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": 8}))
    first_token = embed([TEXTS[0], f"{TEXTS[0]} This is cut off."], folder)
    np.testing.assert_allclose(first_token[0], first_token[1], atol=1e-6)
    assert first_token[0] @ mean[0] < 0.9


def test_the_default_model_reads_256_tokens():
    filler = "the " * 200
    vectors = embed([filler + "cat", filler + "bank", 2 * filler + "cat", 2 * filler + "bank"], "default")
    assert not np.allclose(vectors[0], vectors[1], atol=1e-4)
    np.testing.assert_allclose(vectors[2], vectors[3], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("config.json", {"_name_or_path": "intfloat/e5-small-v2"}),
        ("config_sentence_transformers.json", {"prompts": {"q": "query: "}, "default_prompt_name": "q"}),
    ],
)
def test_a_models_prefix_is_added(folder, name, content):
    typed = embed([f"query: {text}" for text in TEXTS], folder)
    (folder / name).write_text(json.dumps(content))
    np.testing.assert_allclose(embed(TEXTS, folder), typed, atol=1e-6)


def test_a_half_fetched_model_is_completed(tmp_path, monkeypatch):
    whole = model_folder(MODEL)
    copy = tmp_path / "hub" / whole.parents[1].name
    shutil.copytree(whole.parents[1], copy, symlinks=True)
    (copy / "snapshots" / whole.name / "config.json").unlink()
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    assert model_folder(MODEL).is_relative_to(copy)
    assert (model_folder(MODEL) / "config.json").is_file()


def test_a_cache_with_only_the_tokenizer_is_completed(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    huggingface_hub.hf_hub_download(MODEL, "tokenizer.json", revision=ModelName.of("default").pin)
    files = ModelName.of("default").files()
    assert files.folder.is_relative_to(tmp_path) and files.weights == "onnx/model_quantized.onnx"
    assert not (files.folder / "onnx/model.onnx").exists()


def test_the_8_bit_model_is_close_to_the_32_bit_one_and_can_be_a_file():
    vectors = embed(TEXTS, "default")
    assert (vectors * embed(TEXTS, MODEL)).sum(axis=1).min() > 0.98
    file = model_folder("default") / "onnx/model_quantized.onnx"
    np.testing.assert_array_equal(embed(TEXTS, pinned(str(file)), keep=False), vectors)


def test_weights_in_a_file_of_any_name_belong_to_the_model(folder):
    (folder / "model.onnx").unlink()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.optimized_model_filepath = str(folder / "model.onnx")
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "tensors.bin")
    onnxruntime.InferenceSession(model_folder("default") / "onnx/model_quantized.onnx", options)
    assert "tensors.bin" in ModelName.of(str(folder)).files().names()  # these are the files that are fetched

    other = shutil.copytree(folder, folder.with_name("other"))
    weights = np.fromfile(other / "tensors.bin", np.uint8)
    weights[len(weights) // 2 :][:1000] ^= 1
    weights.tofile(other / "tensors.bin")
    assert pinned(str(folder)).split("@")[1] != pinned(str(other)).split("@")[1]


def with_modules(folder, *kinds):
    modules = [{"type": f"sentence_transformers.models.{kind}", "path": f"{i}_{kind}"} for i, kind in enumerate(kinds)]
    (folder / "modules.json").write_text(json.dumps(modules))


def test_a_dense_layer_is_applied(folder):
    pooled = embed(TEXTS, folder)
    learned_before = pinned(str(folder))
    with_modules(folder, "Transformer", "Pooling", "Normalize", "Dense")
    rng = np.random.default_rng(0)
    weight, bias = rng.normal(size=(16, 384)).astype(np.float32), rng.normal(size=16).astype(np.float32)
    (folder / "3_Dense").mkdir()
    (folder / "3_Dense/config.json").write_text('{"activation_function": "torch.nn.modules.activation.Tanh"}')
    safetensors.numpy.save_file({"linear.weight": weight, "linear.bias": bias}, folder / "3_Dense/model.safetensors")
    expected = np.tanh(pooled @ weight.T + bias)
    np.testing.assert_allclose(embed(TEXTS, folder), expected / np.linalg.norm(expected, axis=1)[:, None], atol=1e-5)
    np.testing.assert_allclose(embed(TEXTS, learned_before + POOLED), pooled, atol=1e-6)


@pytest.mark.parametrize(("kind", "message"), [("LSTM", "'LSTM' layer"), ("Dense", "2_Dense/model.safetensors")])
def test_a_layer_that_cannot_run_is_refused(folder, kind, message):
    with_modules(folder, "Transformer", "Pooling", kind)
    with pytest.raises(InputError, match=message):
        embed(TEXTS, folder)


def test_the_vector_of_a_part_is_forgotten_with_the_whole_text(home):
    whole_texts = [f"{text}\n> An earlier message" for text in TEXTS]
    embed(TEXTS, "default", whole_texts=whole_texts)
    forget(whole_texts[1:])
    (path,) = (home / "embeddings").iterdir()
    assert sqlite3.connect(path).execute("SELECT count(*) FROM vectors").fetchone() == (1,)


def test_new_texts_are_read_by_the_model_that_was_learned_with(folder):
    assert pinned("default") == DEFAULT_MODEL == pinned(DEFAULT_MODEL)
    assert pinned(MODEL) == f"{MODEL}@{model_folder(MODEL).name}"
    model = GraphClassifier(embedding=folder).fit(TEXTS, ["pets", None, "money", None])
    assert model.predict(["A puppy"]).tolist() == ["pets"]
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode": "max"}')
    with pytest.raises(InputError, match="no longer the one"):
        model.predict(["A puppy"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("tokenizer.json", "{", "Cannot read .*tokenizer.json"),
        ("model.onnx", "not a model", "Cannot read .*model.onnx"),
        ("1_Pooling/config.json", '{"pooling_mode": "weightedmean"}', "pools by 'weightedmean'"),
    ],
)
def test_a_broken_model_is_named(folder, name, content, message):
    (folder / name).unlink(missing_ok=True)
    (folder / name).write_text(content)
    with pytest.raises(InputError, match=message):
        embed(TEXTS, folder)


def test_what_is_no_model(tmp_path):
    with pytest.raises(InputError, match="needs tokenizer.json"):
        embed(TEXTS, tmp_path)
    with pytest.raises(InputError, match="neither a folder nor a name"):
        embed(TEXTS, tmp_path / "absent")


def test_a_model_labels_texts_that_share_no_word():
    pets = ["My cat sleeps all day.", "The puppy barks.", "Dogs need long walks.", "A kitten purrs."]
    money = [
        "Shares fell sharply.",
        "Investors sold their stocks.",
        "The bank raised rates.",
        "Profits beat forecasts.",
    ]
    model = GraphClassifier(embedding=MODEL).fit(pets + money, ["pets", None, None, None, "money", None, None, None])
    assert model.transduction_.tolist() == ["pets"] * 4 + ["money"] * 4
    assert pickle.loads(pickle.dumps(model)).predict(["Hamsters and rabbits", "Dividends"]).tolist() == [
        "pets",
        "money",
    ]


def test_own_vectors_tell_apart_what_words_cannot(topics):
    texts, truth = topics(2, 60, own=0)
    vectors = 100 * (np.eye(2, 8)[truth] + np.random.default_rng(0).normal(0, 0.1, (120, 8)))
    labels = truth[:20] + [None] * 80
    model = GraphClassifier(embedding=vectors[:100]).fit(texts[:100], labels)
    assert np.mean(model.transduction_ == truth[:100]) > 0.95
    assert np.mean(model.predict(texts[100:], vectors=vectors[100:]) == truth[100:]) > 0.9
    with pytest.raises(InputError, match="3 dimensions"):
        model.predict(texts, vectors=vectors[:, :3])
    by_function = GraphClassifier(embedding=lambda some: vectors[[texts.index(text) for text in some]])
    found = by_function.fit(texts[:100], labels).predict_proba(texts[100:])
    np.testing.assert_array_equal(found, model.predict_proba(texts[100:], vectors=vectors[100:]))
