"""One plain sentence for each kind of component, with the file's own settings."""

from explorer.analysis.pipeline.stages import Sentence, joined, say
from explorer.tokenizer import components as c
from explorer.tokenizer.spec import BPE, Spec, Unigram, WordLevel, WordPiece

_FIXED = {
    "NFC": "Joins each letter and its accents into one character where Unicode has one.",
    "NFD": "Takes accented characters apart, into a letter and its accents.",
    "NFKC": "Replaces variants such as ﬁ and ² with plain characters, and joins letters and their accents.",
    "NFKD": "Replaces variants such as ﬁ and ² with plain characters, and takes accented characters apart.",
    "Lowercase": "Turns capitals into small letters.",
    "StripAccents": "Removes combining marks, such as accents that stand apart from their letter.",
    "Nmt": "Removes control characters, and turns tabs, line ends and some invisible characters into spaces.",
    "Precompiled": "Rewrites characters by a table from SentencePiece that is stored in the file.",
    "Whitespace": "Splits into runs of letters, digits and underscores and runs of other signs, and drops white space.",
    "WhitespaceSplit": "Splits at white space, and drops it.",
    "BertPreTokenizer": "Splits at white space, which it drops, and sets each punctuation mark apart.",
    "UnicodeScripts": "Splits wherever the script changes, as from Latin to Han.",
    "Fuse": "Joins the pieces into one text.",
    "ByteFallback": "Turns byte tokens such as <0xE4> back into the characters that they spell.",
}
_BEHAVIOURS = {
    "Removed": "dropping each",
    "Isolated": "making each a word of its own",
    "MergedWithPrevious": "keeping each with the word before it",
    "MergedWithNext": "keeping each with the word after it",
    "Contiguous": "making each run of them a word of its own",
}
_WHERE_PREPENDED = {
    "always": ", puts one at the start of the text and after each added token unless one is there",
    "first": ", puts one at the very start of the text unless one is there",
    "never": "",
}
_AS_BYTES = "writes each UTF-8 byte as one printable character, so that a space becomes Ġ"


def _replace(step: c.Replace) -> Sentence:
    pattern, is_regex = step.pattern.text, step.pattern.regex is not None
    target = "each match of the regex {}" if is_regex else "each {}"
    if step.content:
        return say(f"Replaces {target} with {{}}.", pattern, step.content)
    return say(f"Removes {target}.", pattern)


def _of_clauses(clauses: dict[str, bool]) -> Sentence:
    """Those that apply, as one sentence."""
    *first, last = [clause for clause, applies in clauses.items() if applies] or ["does nothing with these settings"]
    sentence = f"{', '.join(first)}, and {last}." if first else f"{last}."
    return say(sentence[0].upper() + sentence[1:])


def of_normalizer(step: c.Normalizer) -> Sentence:
    match step:
        case c.BertNormalizer():
            clauses = {
                "removes control characters, turns all white space into plain spaces": step.clean_text,
                "puts spaces around Chinese characters": step.handle_chinese_chars,
                "strips accents": step.lowercase if step.strip_accents is None else step.strip_accents,
                "turns capitals into small letters": step.lowercase,
            }
            return _of_clauses(clauses)
        case c.Strip(left, right):
            ends = "start and the end" if left and right else "start" if left else "end"
            return _of_clauses({f"removes white space from the {ends} of the text": left or right})
        case c.Prepend():
            return say("Puts {} at the start of the text, and after each added token.", step.prepend)
        case c.Replace():
            return _replace(step)
        case c.ByteLevelNormalizer():
            return _of_clauses({_AS_BYTES: True})
    return say(_FIXED[step.type])


def of_pre_tokenizer(step: c.PreTokenizer) -> Sentence:
    match step:
        case c.ByteLevel():
            clauses = {
                "puts a space before each part that has none": step.add_prefix_space,
                "splits into words, numbers and punctuation by GPT-2's regex": step.use_regex,
                _AS_BYTES: True,
            }
            return _of_clauses(clauses)
        case c.Metaspace():
            split = ", and starts a new word at each" if step.split else ", and does not split"
            prepended = _WHERE_PREPENDED[step.prepend_scheme]
            return say(f"Replaces each space with {{}}{prepended}{split}.", step.replacement)
        case c.Split():
            pattern, is_regex = step.pattern.text, step.pattern.regex is not None
            if not pattern and not (step.invert and step.behavior == "Removed"):
                return say("Splits at an empty pattern, which makes each character a word of its own.")
            target = "each match of the regex {}" if is_regex else "each {}"
            where = f"each part between {'matches of the regex' if is_regex else 'occurrences of'} {{}}"
            return say(f"Splits at {where if step.invert else target}, {_BEHAVIOURS[step.behavior]}.", pattern)
        case c.Punctuation():
            return say(f"Splits at punctuation marks, {_BEHAVIOURS[step.behavior]}.")
        case c.Digits():
            return say(f"Makes each {'digit' if step.individual_digits else 'run of digits'} a word of its own.")
        case c.CharDelimiterSplit():
            return say("Splits at each {}, and drops it.", step.delimiter)
        case c.FixedLength():
            return say(f"Cuts into words of {step.length:,} characters.")
    return say(_FIXED[step.type])


def of_model(spec: Spec) -> Sentence:
    size = len(spec.vocab)
    match spec.model:
        case BPE(merges=[]):
            method = f"Has no merges, so it looks up each character of a word among {size:,} pieces."
        case BPE():
            method = f"Joins each word's characters pair by pair, lowest rank first, by {len(spec.merges):,} merges."
        case WordPiece():
            method = f"Takes from each word the longest of {size:,} pieces that fits, again and again."
        case Unigram():
            method = f"Finds the most probable way to spell each word with {size:,} scored pieces."
        case WordLevel():
            method = f"Looks each word up whole, among {size:,} pieces."
    parts = [say(method)]
    if spec.spelling.prefix:
        parts.append(say("Pieces after the first start with {}.", spec.spelling.prefix))
    if spec.spelling.suffix:
        parts.append(say("The last piece ends with {}.", spec.spelling.suffix))
    if spec.ignores_merges:
        parts.append(say("A word that is in the vocabulary skips the merges."))
    if spec.dropout:
        parts.append(say(f"Dropout, set to {spec.dropout:g} in the file, is off here."))
    return joined(*parts, _without_a_piece(spec))


def _without_a_piece(spec: Spec) -> Sentence:
    if spec.spelling.byte_level and not spec.missing_bytes:
        return say("Every byte has a piece.")
    if spec.spelling.byte_fallback:
        return say("A character with no piece becomes byte tokens.")
    if spec.unknown_id is not None:
        return say("What it has no piece for becomes {}.", spec.unknown_piece or "")
    return say(f"It {'fails on' if spec.failure else 'drops'} what it has no piece for.")


def of_post_processor(step: c.PostProcessor) -> Sentence:
    match step:
        case c.ByteLevel(trim_offsets=True):
            return say("Adds no tokens. It only trims spaces from the offsets that it reports.")
        case c.ByteLevel():
            return say("Adds no tokens.")
        case c.BertProcessing():
            return say("Puts {} before the text and {} after it.", step.cls[0], step.sep[0])
    slots = [item.special_token for item in step.single]
    if all(slots):
        return say("Leaves the text out, so the model gets none of it.")
    if slots == [None]:
        return say("Adds no tokens to a single text.")
    layout = ", then ".join("{}" if slot else "the text" for slot in slots)
    return say(f"Lays out {layout}.", *(slot.id for slot in slots if slot))


def of_decoder(step: c.Decoder) -> Sentence:
    match step:
        case c.ByteLevel():
            return say("Turns each character back into the byte that it stands for, and reads the bytes as UTF-8.")
        case c.WordPieceDecoder():
            tidy = ", and removes spaces before punctuation and contractions" if step.cleanup else ""
            return say(f"Puts spaces between pieces, except before one that starts with {{}}{tidy}.", step.prefix)
        case c.Metaspace():
            start = "" if step.prepend_scheme == "never" else ", except in the first piece, where it is removed"
            return say(f"Turns each {{}} back into a space{start}.", step.replacement)
        case c.BPEDecoder():
            return say("Turns each {} into a space, except in the last piece.", step.suffix)
        case c.CTC():
            spaces = ", and turns {} into a space" if step.cleanup else ""
            return say(f"Collapses repeated tokens, removes {{}}{spaces}.", step.pad_token, step.word_delimiter_token)
        case c.StripDecoder():
            counts = f"up to {step.start:,} from the start and {step.stop:,} from the end"
            return say(f"Removes {{}} from each piece: {counts}.", step.content)
        case c.Replace():
            return _replace(step)
    return say(_FIXED[step.type])
