"""Code points that a component treats otherwise in `tokenizers` 0.23.3 than in 1.0.1, whose Unicode tables are newer.

They come from a sweep of both libraries, which the tests repeat.
"""

from explorer.tokenizer import components as c
from explorer.tokenizer.origin import Doubt
from explorer.tokenizer.spec import Spec

_DECOMPOSING = "105C9 105E4 11383 11385 1138E 11391 113C5 113C7-113C8 11938 16121-16128 16D68-16D6A "
_COMBINING = (
    "7FD 897-89F 8CA-8D3 9FE C3C D3B-D3C EBA 1715 1ABF-1ADD 1AE0-1AEB 1DF6-1DFA A82C 10D24-10D27 10D69-10D6D "
    "10EAB-10EAC 10EFA-10EFB 10EFD-10EFF 10F46-10F50 10F82-10F85 11070 1133B 113C2 113CE-113D0 1145E 11839-1183A "
    "1193D-1193E 11943 119E0 11A34 11A47 11A99 11D42 11D44-11D45 11D97 11F41-11F42 1611E 1612F 16D67 16FF0-16FF1 "
    "1E08F 1E130-1E136 1E2AE 1E2EC-1E2EF 1E4EC-1E4EF 1E5EE-1E5EF 1E6E3 1E6E6 1E6EE-1E6EF 1E6F5 "
)
_COMPATIBLE = "32FF A7F1-A7F4 AB69 10781-10785 10787-107B0 107B2-107BA 1CCD6-1CCF9 1E030-1E06D 1F16C 1FBF0-1FBF9 "
_CAPITALS = (
    "A7DD A7E2 AB6C-AB6D 1DF40 1DF48 1DF4A 1DF4D 1DF51 1DF68 1DF6A 1DF6C 1DF6E 1DF72 1DF74 1DF76 1DF78 1DF7A 1DF7C "
    "1DF7E "
)
_PUNCTUATION = (
    "61D 9FD A76 C77 C84 166D 1B4E-1B4F 1B7D-1B7F 2E43-2E4F 2E52-2E5D 10D6E 10EAD 10F55-10F59 10F86-10F89 111C9 "
    "113D4-113D5 113D7-113D8 1144B-1144F 1145A-1145B 1145D 11660-1166C 116B9 1183B 11944-11946 119E2 11A3F-11A46 "
    "11A9A-11A9C 11A9E-11AA2 11B00-11B09 11BE1 11C41-11C45 11C70-11C71 11EF7-11EF8 11F43-11F4F 11FFF 12FF1-12FF2 "
    "16D6D-16D6F 16E97-16E9A 16FE2 1E5FF 1E95E-1E95F "
)
_DIGITS = "1246F 12475-1247F 12550-12686 "

_GAPS: dict[type[c.Component], str] = {
    **dict.fromkeys((c.NFC, c.NFD), _DECOMPOSING + _COMBINING),
    **dict.fromkeys((c.NFKC, c.NFKD), _DECOMPOSING + _COMBINING + _COMPATIBLE),
    **dict.fromkeys((c.Punctuation, c.BertPreTokenizer), _PUNCTUATION),
    c.BertNormalizer: _DECOMPOSING + _CAPITALS,
    c.Lowercase: _CAPITALS,
    c.Digits: _DIGITS,
}


def doubts_about(spec: Spec) -> tuple[Doubt, ...]:
    kinds = dict.fromkeys(type(step) for step in spec.before_model if type(step) in _GAPS)
    return tuple(Doubt(_as_class(_GAPS[kind]), f"Its {kind.__name__} knows a newer Unicode.") for kind in kinds)


def _as_class(ranges: str) -> str:
    spelled = ("-".join(f"\\U{end:0>8}" for end in each.split("-")) for each in ranges.split())
    return f"[{''.join(spelled)}]"
