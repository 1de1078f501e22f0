"""No token is called unreachable if the library can produce it."""

from itertools import product

from hypothesis import assume, given, settings

from explorer.analysis.health.reach import doubtful_rows, obstacles
from explorer.analysis.vocabulary.table import token_table
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.reading import read
from tests.generated import tokenizer_files
from tests.tokenizer_files import library_ids, reference

NEIGHBOURS = ["", "a", "b", " ", ".", "1", "\n", "é"]


@settings(max_examples=150)
@given(tokenizer_files())
def test_an_unreachable_token_comes_out_of_no_text_around_it(data):
    engine, library = Engine(read(data)), reference(data)
    # A normalizer can make a token's text out of other characters, which the check does not look for.
    assume(all(engine.normalize(char).strip("▁") in (char, "") for char in NEIGHBOURS))
    table = engine.derived(token_table)
    unreachable = obstacles(engine, doubtful_rows(engine, 0, len(table.ids)))
    for row, before, after in product(list(unreachable)[::3], NEIGHBOURS, NEIGHBOURS):
        text = before + table.texts[row] + after
        assert table.ids[row] not in (library_ids(library, text) or ()), (unreachable[row], table.pieces[row], text)
