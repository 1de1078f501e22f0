import gc
import time
import weakref

import pytest

import explorer
from explorer import ExplorerError, limits
from explorer.ui import state
from explorer.ui.shelf import Shelf


def test_a_visitor_may_add_only_so_many_tokenizers():
    shelf, tokenizer = Shelf(), explorer.load("protein")
    for number in range(limits.VISITOR_TOKENIZERS):
        shelf.add(tokenizer.renamed(f"copy {number}"))
    with pytest.raises(ExplorerError, match="Remove one"):
        shelf.add(tokenizer)
    shelf.remove("copy 0")
    assert shelf.add(tokenizer) == "protein (2)"


def test_uploads_count_towards_the_visitors_and_the_servers_room():
    shelves = [Shelf() for _ in range(limits.ALL_VISITORS_BYTES // limits.VISITOR_BYTES + 1)]
    with pytest.raises(ExplorerError, match="Your files"):
        shelves[0].keep("corpus", "refused", limits.VISITOR_BYTES + 1)
    with pytest.raises(ExplorerError, match="no room"):
        for shelf in shelves:
            shelf.keep("corpus", "kept", limits.VISITOR_BYTES)
    shelves[0].keep("corpus", None, 0)
    shelves[-1].keep("corpus", "kept", limits.VISITOR_BYTES)
    assert shelves[-1].kept("corpus") == "kept"


def test_removing_every_tokenizer_brings_back_the_bundled_ones():
    shelf = Shelf()
    names = shelf.names
    for name in names:
        shelf.remove(name)
    assert shelf.names == names


def test_an_idle_visitors_things_are_let_go():
    desk = state._open_desk("someone")
    desk.touch()
    shelf, secret = weakref.ref(desk.shelf), desk.secret
    del desk
    assert state.desk_with_secret(secret).shelf is shelf()
    state._latest.expire(time.monotonic() + limits.VISITOR_IDLE_SECONDS + 1)
    gc.collect()
    assert shelf() is None and state.desk_with_secret(secret) is None
