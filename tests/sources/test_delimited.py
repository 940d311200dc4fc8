"""CSV and TSV as people save and type them."""

import pytest

from gssl import sources
from gssl.errors import InputError
from tests.sources.conftest import read_labels

CLEAN = 'id,text,label\n1,"Más, please",a\n2,no thanks,\n'
SAME = {
    "byte-order mark": "\ufeff" + CLEAN,
    "two marks before a quote": '\ufeff\ufeff"id"' + CLEAN[2:],
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "semicolons": "id;text;label\n1;Más, please;a\n2;no thanks;\n",
    "tabs": "id\ttext\tlabel\n1\tMás, please\ta\n2\tno thanks\t\n",
    "bars": "id|text|label\n1|Más, please|a\n2|no thanks|",
    "Excel's separator line": "sep=;\nid;text;label\n1;Más, please;a\n2;no thanks;\n",
    "spaces after separators": 'id, text, label\n1, "Más, please", a\n2, no thanks, \n',
    "a title": '"Report; March\nExported by,Ann,today\n\n' + CLEAN,
    "a title that is a column's name": "Text\n" + CLEAN,
    "a line break in the header": 'id,"Your\nremarks",text,label\n1,,"Más, please",a\n2,,no thanks,\n',
    "empty rows": '\n\nid,text,label\n,,\n1,"Más, please",a\n  \n\n2,no thanks,\n,,,,\n',
    "spare separators in rows": 'id,text,label\n1,"Más, please",a,\n2,no thanks,,\n',
    "spare separators in the header": CLEAN.replace("label", "label,,"),
    "no separators for the last empty cells": 'id,text,label,by\n1,"Más, please",a\n2,no thanks\n',
    "R's row names": '"id","text","label"\n"1",1,"Más, please","a"\n"2",2,"no thanks",""\n',
    "R's write.table": '"id" "text" "label"\n"a" 1 "Más, please" "a"\n"b" 2 "no thanks" ""\n',
    "an unnamed index": ',id,text,label\n0,1,"Más, please",a\n1,2,no thanks,\n',
    "two files joined": CLEAN.replace("\n2", "\n\ufeffid,text,label\n2"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_gives_the_same_as_a_clean_file(save, content):
    documents = sources.read(path := save(content))
    assert (documents.ids, documents.single_labels) == (["1", "2"], ["a", None])
    assert list(documents.texts) == ["Más, please", "no thanks"]
    assert read_labels(path) == {"1": "a", "2": None}


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text\nyes, please; now\n"two\nlines"\n', ["yes, please; now", "two\nlines"]),
        ('label\ttext\n\t"Hi" she said\nb\t"unclosed\n\tlast\n', ['"Hi" she said', '"unclosed', "last"]),
        ('id,text,label\n1,"Hi, Bob\nThanks, Al",a\n', ["Hi, Bob\nThanks, Al"]),
        ('label\ttext\n\t"a\n\tindented"\n\t"b\nc"\n', ["a\n\tindented", "b\nc"]),
        ('id,text\n1, a 5" nail\n', [' a 5" nail']),
        ("Text,text\na,b\n", ["b"]),
    ],
)
def test_texts_stay_as_written(save, content, texts):
    assert list(sources.read(save(content)).texts) == texts


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text,label\n1,a,x\n2,"open,x\n3,c,x\n', "line 3 has a quote that is not closed"),
        ('id,text,label\n1,"open,x\n2,"b",x\n', "line 2 has a quote that is not closed"),
        ('id,text,label\nm9,"open,x\nm10,b,\nm11,size 5",x\n', "quote on line 2 closes only on line 4"),
        ('label\ttext\n\t"open\n\tb\nx\tsize 5"\n', "quote on line 2 closes only on line 4"),
        ('"id"\t"text"\n"1"\t"a \\"b\\" c"\n', "line 2 has a quote that is not closed, or text after"),
        ("id,text,label\n1,yes, please,x\n", "line 2 has 4 cells.*the header has 3"),
        ("id,text,label\n1,a,x\n2,yes, please,\n", "line 3 has 4 cells"),
        ("id,text,label\n1,yes, please,\n2,b,x\n", "line 3 has 3 cells.*before it have 4"),
        ("id,text,label\n1,broken\nline,x\n", "line 3 has 2 cells"),
        ("id,label,text\n1,x,broken\nline\n", "line 3 has 1 cell"),
        ("text,label\nwhole,\nbroken\nline,x\n", "line 3 has 1 cell"),
        ("body,channel\nhello,text\nbye,mail\n", "no column 'text'; the columns are: 'body', 'channel'"),
        ("Title\n\nkey;body\n1;a\n", "the columns are: 'key', 'body'"),
        ("text,id,id\na,b,c\n", "Several columns have one name: 'id', 'id'"),
        ("id,text\n7,a\n8,b\n 7,c\n", "Duplicate ids: '7'"),
        ("id,text\n7,a\n,b\n", "'id' is empty in line 3"),
        ("id,text\n", "no documents"),
        ("\n \n", "empty"),
        ("", "empty"),
    ],
)
def test_what_could_lose_or_shift_rows_is_refused(save, content, message):
    with pytest.raises(InputError, match=message):
        sources.read(save(content))


def test_skipped_titles_are_noted(save, notes):
    sources.read(save("March report\n\n" + CLEAN))
    assert notes == ["Skipped the rows above the header: 'March report'."]


@pytest.mark.parametrize("name", ["data.csv", "data.jsonl", "folder"])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "café"),
        ("shift_jis", "日本語"),
        ("utf-16", "plain"),
        ("utf-16-le", "plain"),
        ("utf-16-be", "plain"),
        ("utf-16-le", "привет мир"),
        ("utf-16-le", "यह एक किताब है"),
        ("utf-32-le", "plain"),
    ],
)
def test_another_encoding_is_read_by_name_and_otherwise_refused(save, name, encoding, text):
    content = {"data.csv": f"\ntext\n{text}\n", "data.jsonl": f'{{"text": "{text}"}}', "folder": f"\n{text}"}[name]
    path = save(content.encode(encoding), name)
    source = path.parent if name == "folder" else path
    assert sources.read(source, encoding=encoding).texts[0].strip() == text
    with pytest.raises(InputError, match=f"{name}: It is not UTF-8.*--encoding"):
        sources.read(source)


def test_a_bad_byte_far_into_the_file_is_refused(save):
    with pytest.raises(InputError, match="not UTF-8 text, near '.*caf\ufffd'"):
        sources.read(save(b"text\n" + (b"fine " * 200 + b"\n") * 2000 + b"caf\xe9\n"))


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("latin-1", "marked as UTF-8"), ("klingon", "not a text encoding"), ("base64", "not a text encoding")],
)
def test_a_wrong_encoding_is_refused(save, encoding, message):
    with pytest.raises(InputError, match=message):
        sources.read(save("\ufeff" + CLEAN), encoding=encoding)
