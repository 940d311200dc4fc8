"""When a start may clear what an earlier one left, and when it must not."""

import pytest

from gssl.localdb.folder import Folder
from gssl.localdb.memory import Memory
from gssl.localdb.ports import Ports


@pytest.fixture
def folder(tmp_path):
    folder = Folder(tmp_path)
    restart(folder)
    for name in ("neo4j", "system"):
        (folder.data / "databases" / name).mkdir(parents=True)
    return folder


def restart(folder):
    """The stores that the next server finds."""
    folder.prepare(Ports(1111, 2222), Memory(512, 64))
    return sorted(store.name for store in folder.data.glob("databases/*"))


def test_stores_of_a_server_that_never_listened_are_cleared(folder):
    password = folder.password()
    assert restart(folder) == []
    assert (folder.password(), folder.last_ports()) == (password, [Ports(1111, 2222)])


def test_stores_stay_once_the_server_listened_even_if_no_command_saw_it(folder):
    folder.console_log.write_text("INFO  Bolt enabled on localhost:1111.\n")
    assert restart(folder) == restart(folder) == ["neo4j", "system"]


def test_a_lost_password_clears_the_login_alone_until_a_start_finishes(folder):
    folder.mark_created()
    folder.password_file.unlink()
    assert restart(folder) == ["neo4j"]
    (folder.data / "databases" / "system").mkdir()
    assert restart(folder) == ["neo4j"]
    (folder.data / "databases" / "system").mkdir()
    folder.mark_created()
    assert restart(folder) == ["neo4j", "system"]
