import gc
import time
import weakref

import pytest

import explorer
from explorer import limits
from explorer.errors import ExplorerError
from explorer.ui import visitors


class Holder:
    pass


@pytest.fixture(autouse=True)
def empty_server():
    yield
    visitors._recent.clear()
    visitors._by_secret.clear()


def arrive(name):
    tab = visitors.new_tab(name)
    visitors.touch(tab)
    return tab


def filling(tab, size=limits.VISITOR_BYTES - limits.MB):
    tab.holder = Holder()
    tab.store.charge(tab.holder, size)
    tab.store.add(explorer.load("protein").renamed("mine"))
    return tab


def test_a_visitor_may_add_only_so_many_tokenizers():
    store, tokenizer = arrive("someone").store, explorer.load("protein")
    for number in range(limits.VISITOR_TOKENIZERS):
        store.add(tokenizer.renamed(f"copy {number}"))
    with pytest.raises(ExplorerError, match="Remove one"):
        store.add(tokenizer)
    store.remove("copy 0")
    assert store.add(tokenizer) == "protein (2)"


def test_a_result_takes_the_visitors_room_only_while_it_is_held():
    tab = filling(arrive("someone"))
    with pytest.raises(ExplorerError, match="what you have added"):
        tab.store.charge(Holder(), 2 * limits.MB)
    del tab.holder
    assert tab.store.size < limits.MB


def test_a_full_server_takes_room_from_the_longest_absent_and_tells_them(monkeypatch):
    tabs = [filling(arrive(f"visitor {n}")) for n in range(limits.ALL_VISITORS_BYTES // limits.VISITOR_BYTES)]
    here, returned, longest_absent = tabs[:3]
    visitors.touch(returned)
    monkeypatch.setattr(visitors, "is_open", lambda tab: tab is here)
    filling(arrive("newcomer"))
    assert [tab for tab in tabs if "mine" not in tab.store.entries] == [longest_absent]
    assert [tab for tab in tabs if tab.notices] == [longest_absent]
    assert "let go of your files: mine" in longest_absent.notices[0].message


def test_nothing_is_taken_from_those_present_or_when_it_would_not_be_enough(monkeypatch):
    tabs = [filling(arrive(f"visitor {n}")) for n in range(limits.ALL_VISITORS_BYTES // limits.VISITOR_BYTES)]
    absent = filling(arrive("absent"), limits.MB)
    monkeypatch.setattr(visitors, "is_open", lambda tab: tab in tabs)
    with pytest.raises(ExplorerError, match="people who are using it now"):
        filling(arrive("newcomer"))
    assert all("mine" in tab.store.entries for tab in [*tabs, absent])
    tabs[0].last_seen -= limits.VISITOR_AWAY_SECONDS  # its tab was left open
    filling(arrive("newcomer"))
    assert "mine" not in tabs[0].store.entries


def test_removing_every_tokenizer_brings_back_the_bundled_ones():
    store = arrive("someone").store
    names = store.names
    for name in names:
        store.remove(name)
    assert store.names == names


def test_an_idle_visitors_things_are_let_go():
    tab = arrive("someone")
    store, secret = weakref.ref(tab.store), tab.secret
    del tab
    assert visitors.tab_with_secret(secret).store is store()
    visitors._recent.expire(time.monotonic() + limits.VISITOR_IDLE_SECONDS + 1)
    gc.collect()
    assert store() is None and visitors.tab_with_secret(secret) is None
