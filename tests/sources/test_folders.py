import gzip

import pytest

from gssl import sources
from gssl.errors import InputError


def test_subfolders_are_classes_and_loose_files_are_unlabelled(tmp_path, notes):
    files = {
        "ham/1.txt": "\ufeffcafé\r\n".encode(),
        "ham/old/2": b"",
        "loose.txt.gz": gzip.compress(b"zipped"),
        "spam/1.txt": b"a\0b",
        "unlabelled/3.md": b"later",
        ".git/config": b"hidden",
        "ham/Thumbs.db": b"\xff",
        "ham/photo.PNG": b"\x89PNG",
        "labels.csv": b"id,label",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "spam" / "loop").symlink_to(tmp_path)
    documents = sources.read(tmp_path)
    assert documents.ids == list(files)[:5]
    assert list(documents.texts) == ["café\r\n", "", "zipped", "a\0b", "later"]
    assert documents.single_labels == ["ham", "ham", None, "spam", None]
    assert notes == ["Skipped what is not a text file (2): 'ham/photo.PNG', 'labels.csv'."]


@pytest.mark.parametrize(("options", "message"), [({}, "no documents"), ({"link": ["by"]}, "without columns")])
def test_refusals(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        sources.read(tmp_path, **options)
