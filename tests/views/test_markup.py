from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from explorer.views.chips import chip
from explorer.views.markup import html

hostile = st.text("<>&\"'/{}b=; ")


class Parts(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@given(hostile)
def test_a_value_stays_text_in_content_attributes_and_lists(text):
    parts = Parts(html(t'<p title="{text}">{text}{[text, None, (text,)]}</p>'))
    assert (parts.tags, parts.text) == ([("p", {"title": text})], text * 3)


@given(hostile)
def test_so_does_a_chips_content(text):
    parts = Parts(chip(text, note=text))
    assert ([tag for tag, _ in parts.tags], parts.text) == (["span", "small"], text * 2)


def test_markup_passes_through_and_numbers_are_formatted():
    assert html(t"{Markup('<b>')}{1234.5:,.1f}{0}") == "<b>1,234.50"
