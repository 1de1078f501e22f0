"""Look, by brute force, for a text that produces a token which Health calls unreachable."""

import json
import random
from itertools import product

from explorer.analysis.health.worker.reach import doubtful_rows, obstacles
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.formats.registry import read
from tests.generated import FRAGMENTS
from tests.tokenizer_files import library_ids, reference

PARTS = sorted({*FRAGMENTS, "A", "B", "C", "ａ", "á", "．", "É"})


def mutations(text, count):
    """The text with characters replaced, put in between and put around it."""
    chance = random.Random(text)
    for _ in range(count):
        chars = [chance.choice([char, char, char, char.upper(), chance.choice(PARTS)]) for char in text]
        for _ in range(chance.choice([0, 0, 1, 2])):
            chars.insert(chance.randint(0, len(chars)), chance.choice(PARTS))
        before, after = (chance.choices(PARTS, k=chance.randint(0, 2)) for _ in range(2))
        yield "".join([*before, *chars, *after])


def refutations(data, texts_a_token):
    """How many tokens are called unreachable, and a description of each that is not."""
    backend, library = Backend(read(data)), reference(data)
    table = token_table(backend)
    codes = obstacles(backend, doubtful_rows(backend, 0, len(table.ids)))
    unreachable = {int(table.ids[row]): (code, table.pieces[row]) for row, code in codes.items()}
    texts = [*map("".join, product(["", *PARTS], repeat=2))]
    texts += [text for row in codes for text in mutations(table.texts[row], texts_a_token)]
    found = {}
    for text in dict.fromkeys(texts) if codes else ():
        for token_id in unreachable.keys() & set(library_ids(library, text) or ()):
            found[token_id] = min(found.get(token_id, text), text, key=len)
    config = json.loads(data)
    config["model"] = {name: value for name, value in config["model"].items() if name not in ("vocab", "merges")}
    return len(codes), [(*unreachable[token_id], text, config) for token_id, text in found.items()]
