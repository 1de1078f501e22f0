import gc
import time
import weakref

import pytest

import explorer
from explorer import ExplorerError, limits
from explorer.ui import visitors


class Holder:
    pass


@pytest.fixture(autouse=True)
def empty_server():
    yield
    visitors._recent.clear()
    visitors._by_secret.clear()


def arrive(name):
    desk = visitors.new_desk(name)
    visitors.touch(desk)
    return desk


def filling(desk, size=limits.VISITOR_BYTES - limits.MB):
    desk.holder = Holder()
    desk.shelf.charge(desk.holder, size)
    desk.shelf.add(explorer.load("protein").renamed("mine"))
    return desk


def test_a_visitor_may_add_only_so_many_tokenizers():
    shelf, tokenizer = arrive("someone").shelf, explorer.load("protein")
    for number in range(limits.VISITOR_TOKENIZERS):
        shelf.add(tokenizer.renamed(f"copy {number}"))
    with pytest.raises(ExplorerError, match="Remove one"):
        shelf.add(tokenizer)
    shelf.remove("copy 0")
    assert shelf.add(tokenizer) == "protein (2)"


def test_a_result_takes_the_visitors_room_only_while_it_is_held():
    desk = filling(arrive("someone"))
    with pytest.raises(ExplorerError, match="Your files"):
        desk.shelf.charge(Holder(), 2 * limits.MB)
    del desk.holder
    assert desk.shelf.size < limits.MB


def test_a_full_server_takes_room_from_the_longest_absent_and_tells_them(monkeypatch):
    desks = [filling(arrive(f"visitor {n}")) for n in range(limits.ALL_VISITORS_BYTES // limits.VISITOR_BYTES)]
    here, returned, longest_absent = desks[:3]
    visitors.touch(returned)
    monkeypatch.setattr(visitors, "is_open", lambda desk: desk is here)
    filling(arrive("newcomer"))
    assert [desk for desk in desks if "mine" not in desk.shelf.entries] == [longest_absent]
    assert [desk for desk in desks if desk.notices] == [longest_absent]
    assert "let go of your files: mine" in longest_absent.notices[0].message


def test_nothing_is_taken_from_those_present_or_when_it_would_not_be_enough(monkeypatch):
    desks = [filling(arrive(f"visitor {n}")) for n in range(limits.ALL_VISITORS_BYTES // limits.VISITOR_BYTES)]
    absent = filling(arrive("absent"), limits.MB)
    monkeypatch.setattr(visitors, "is_open", lambda desk: desk in desks)
    with pytest.raises(ExplorerError, match="people who are using it now"):
        filling(arrive("newcomer"))
    assert all("mine" in desk.shelf.entries for desk in [*desks, absent])
    desks[0].last_seen -= limits.VISITOR_AWAY_SECONDS  # its tab was left open
    filling(arrive("newcomer"))
    assert "mine" not in desks[0].shelf.entries


def test_removing_every_tokenizer_brings_back_the_bundled_ones():
    shelf = arrive("someone").shelf
    names = shelf.names
    for name in names:
        shelf.remove(name)
    assert shelf.names == names


def test_an_idle_visitors_things_are_let_go():
    desk = arrive("someone")
    shelf, secret = weakref.ref(desk.shelf), desk.secret
    del desk
    assert visitors.desk_with_secret(secret).shelf is shelf()
    visitors._recent.expire(time.monotonic() + limits.VISITOR_IDLE_SECONDS + 1)
    gc.collect()
    assert shelf() is None and visitors.desk_with_secret(secret) is None
