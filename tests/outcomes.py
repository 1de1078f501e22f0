"""What must become of each file in the `edge` and `broken` folders. One that is not named here must work."""

import pytest

import explorer
from tests.tokenizer_files import extra_cases

# By the file's name, words that the refusal must hold.
REFUSED = {
    "added-missing-field": 'has no "single_word"',
    "charsmap-empty": "charsmap is empty",
    "charsmap-hugesize": "cut short",
    "charsmap-notb64": "not base64",
    "charsmap-null": "charsmap is empty",
    "dropout-2": "not a number from 0 to 1",
    "empty-charsmap": "charsmap is empty",
    "error-page-as-file": "server's error message",
    "file-empty": "file is empty",
    "id-negative": "not an id",
    "id-over-u32": "not an id",
    "merge-3-parts": "not a pair",
    "merge-missing-part": 'uses "z"',
    "merge-missing-result-longest": 'makes "ab"',
    "merge-missing-result-short": 'makes "bc"',
    "merge-prefix-absent": "continuing_subword_prefix",
    "merge-prefix-cuts-utf8": "continuing_subword_prefix",
    "nest-norm-5000": "nesting",
    "nest-norm-70": "nesting",
    "prefix-mismatch-panic": "continuing_subword_prefix",
    "regex-invalid": "unmatched parenthesis",
    "string-merge-with-space": "not a pair",
    "unigram-200k-char-piece": "200,000 characters long",
    "unigram-null-score": "not a number",
}
# These load, and fail on the text that goes with them.
CANNOT_ENCODE = {
    "added-normalizes-to-empty": "erases one of its added tokens",
    "charsmap-short": "Precompiled normalizer is damaged",
    "lone-surrogate": "lone surrogate",
    "regex-backtrack": "backtracks without end",
    "regex-slow-under-limit": "regex in its pipeline that backtracks",
    "replace-caret-bytelevel": "matched nothing",
    "replace-caret-then-lower": "matched nothing",
    "replace-expand-10e6": "makes the text grow",
    "replace-expand-10e9": "makes the text grow",
}

_CASES = [*extra_cases("edge"), *extra_cases("broken")]
REFUSED_CASES = [case for case in _CASES if case.values[0].stem in REFUSED]
LOADING_CASES = [case for case in _CASES if case not in REFUSED_CASES]
ENCODING_CASES = [case for case in LOADING_CASES if case.values[0].stem not in CANNOT_ENCODE]


def refused_with(words):
    return pytest.raises(explorer.ExplorerError, check=lambda error: words in str(error) and len(str(error)) < 400)
