"""Faults that show only in some scripts: words cut at their vowel signs, and incomplete sets of digits."""

from collections.abc import Iterator

import regex

from explorer.analysis.health.finding import Finding
from explorer.analysis.health.worker.samples import has_pieces_for, own_digits, own_scripts, own_text
from explorer.tokenizer.backend import Backend, pre_tokens
from explorer.wording import counted, quote

# Scripts that write vowels as combining marks, each with a word for "book".
_WORDS_WITH_MARKS = {
    "Devanagari": "किताब",
    "Bengali": "পুস্তক",
    "Gurmukhi": "ਕਿਤਾਬ",
    "Gujarati": "પુસ્તક",
    "Oriya": "ପୁସ୍ତକ",
    "Tamil": "புத்தகம்",
    "Telugu": "పుస్తకం",
    "Kannada": "ಪುಸ್ತಕ",
    "Malayalam": "പുസ്തകം",
    "Sinhala": "පුස්තකය",
    "Thai": "หนังสือ",
    "Lao": "ໜັງສື",
    "Tibetan": "དཔེཆ",
    "Myanmar": "စာအုပ်",
    "Khmer": "សៀវភៅ",
}
_FEWEST_DIGITS = 3  # with fewer, they are likely to be markers, as in some protein tokenizers


def check_marks(backend: Backend) -> Iterator[Finding]:
    own = [script for script in own_scripts(backend) if script in _WORDS_WITH_MARKS]
    word = _WORDS_WITH_MARKS[own[0] if own else "Devanagari"]
    whole, cut = (len(list(pre_tokens(backend, text))) for text in (regex.sub(r"\p{M}", "", word), word))
    if whole > 1 or cut <= whole or not (own or has_pieces_for(backend, word)):
        return
    scope = f"Much of this vocabulary is {own[0]}" if own else "That matters for Hindi, Tamil, Thai and the like"
    yield Finding(
        "splits-at-marks",
        "warning" if own else "note",
        f"The pre-tokenizer ends a word at combining marks such as vowel signs, and cuts {quote(word)} in {cut}. No "
        f"token can cross those cuts, however long it is trained. {scope}.",
        r"Before training, put \p{M} beside \p{L} in the regex. Do not change it under a trained model.",
        example=word,
    )


def check_digits(backend: Backend) -> Iterator[Finding]:
    lacking = ""
    for digits in own_digits(backend):
        # WordPiece needs one piece to begin a word, and another to continue it.
        repeats = 2 if backend.spec.spelling.prefix else 1
        missing = [each for each in digits if not has_pieces_for(backend, each * repeats)]
        lacking += "".join(missing) if len(digits) - len(missing) >= _FEWEST_DIGITS else ""
    if lacking:
        fate = "becomes the unknown token" if backend.spec.unknown_id is not None else "is lost"
        yield Finding(
            "missing-digits",
            "warning",
            f"The vocabulary has some of the ten digits, but {counted(len(lacking), 'is', 'are')} missing: "
            f"{' '.join(lacking)}. A number that holds one {fate}, wholly or in part.",
            "Train with all the digits in initial_alphabet, or add them as new tokens.",
            example=own_text(backend, lacking),
        )
