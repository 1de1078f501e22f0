"""What a visitor removes is freed, though their session goes on."""

import gc
import weakref

from streamlit.testing.v1 import AppTest

import explorer
from explorer.ui.callbacks import Callbacks
from explorer.ui.uploaded_corpus import examined


def corpus_page():
    from explorer.ui.compare.corpus import show_corpus
    from explorer.ui.session import tab_state
    from explorer.ui.sidebar import sidebar

    with tab_state().callbacks.whole_page():
        sidebar()
        show_corpus([tab_state().tokenizer])


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()


def test_a_removed_file_and_tokenizer_are_not_held_by_the_widgets_that_showed_them():
    app = AppTest.from_function(corpus_page, default_timeout=60).run()
    tab = app.session_state.tab_state
    tab.select(tab.store.add(explorer.load(explorer.load("bpe-hello").data + b" ", "mine")))
    tab.store.add_file("corpus", examined("a.txt", b"Hello world"))
    held = [weakref.ref(tab.store.entry("mine")), weakref.ref(tab.store.files("corpus")[0])]
    app.run()
    for job in tab.jobs.open.values():
        job.result()  # a measurement holds its file for as long as it runs
    press(app, "Remove")
    press(app, "Remove this tokenizer")
    app.run()
    gc.collect()
    assert not app.exception and [each() for each in held] == [None, None]


def test_a_field_is_still_heard_just_after_its_page_has_been_replaced():
    callbacks, heard = Callbacks(), []
    with callbacks.whole_page():
        changed = callbacks.keep("field", lambda: heard.append("typed"))
    for _ in range(2):
        with callbacks.whole_page():
            pass
        changed()
    assert heard == ["typed"]
