"""No token is called unreachable if the library can produce it."""

import pytest
from hypothesis import given, settings

from tests.analysis.health.refuting import refutations
from tests.generated import tokenizer_files


@settings(max_examples=80)
@given(tokenizer_files())
@pytest.mark.slow
def test_an_unreachable_token_comes_out_of_no_text_like_its_own(data):
    assert refutations(data, texts_a_token=200)[1] == []
