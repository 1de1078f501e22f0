"""Vocabulary: what the tokenizer's tokens are, as charts and as a table to search."""

from explorer.ui.components import show_view
from explorer.ui.session import tab_state
from explorer.ui.vocabulary.browsing import browsing, vocabulary_of
from explorer.ui.vocabulary.charts import show_charts
from explorer.ui.vocabulary.table import show_tokens
from explorer.views.vocabulary.listing import figures_html

vocabulary, state = vocabulary_of(tab_state().tokenizer), browsing()
show_view(figures_html(vocabulary), key="vocabulary-figures")
show_tokens(vocabulary, state, selected=show_charts(vocabulary, state))
