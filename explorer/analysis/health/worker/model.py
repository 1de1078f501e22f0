"""Whether a model's config files and its tokenizer agree."""

from collections.abc import Iterator
from functools import partial

import regex

from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.health.worker.samples import own_text, own_word
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.backend.outlining import outline
from explorer.tokenizer.config import FOLLOWS_THE_FILE, ROLES
from explorer.tokenizer.files import TOKENIZER_JSON
from explorer.tokenizer.spec import AddedToken, Spec, WordPiece
from explorer.wording import counted, listed, quote, quoted

# Best first. A model has never been trained to write these.
_SPARE_NAMES = [
    regex.compile(name, regex.IGNORECASE)
    for name in (r"(?<!(vision|image|video|audio)_)pad", "reserved|unused|placeholder")
]


def follow_the_file() -> Fix:
    change = f"Set tokenizer_class to {FOLLOWS_THE_FILE}, so that transformers gives the ids of tokenizer.json."
    return Fix(
        change, partial(editing.change_settings, settings={"tokenizer_class": FOLLOWS_THE_FILE}), changes_config=True
    )


def check_config(backend: Backend) -> Iterator[Finding]:
    yield from _embedding_rows(backend)
    yield from _pad_is_eos(backend)
    if backend.spec.origin.format == TOKENIZER_JSON:  # for the other formats, the config is where these things are said
        yield from _config_only(backend)
        yield from _wrong_class(backend)
    if backend.spec.config.flag("clean_up_tokenization_spaces") and not isinstance(backend.spec.model, WordPiece):
        yield Finding(
            "clean-up-spaces",
            "warning",
            "The config turns on clean_up_tokenization_spaces, so the decode of transformers 4 drops the space before "
            'punctuation: "a != b , c" comes back as "a!= b, c".',
            "Set it to false.",
            example="a != b , c",
            fix=Fix(
                "Turn clean_up_tokenization_spaces off.",
                partial(editing.change_settings, settings={"clean_up_tokenization_spaces": False}),
                True,
            ),
        )


def _embedding_rows(backend: Backend) -> Iterator[Finding]:
    rows, ids = backend.spec.config.embedding_rows, token_table(backend).ids
    if rows is None or not (beyond := ids[ids >= rows].tolist()):
        return
    names = [backend.raw_piece(each) or "" for each in beyond]
    yield Finding(
        "ids-exceed-model",
        "error",
        f"config.json has a vocab_size of {rows:,}, but the ids go up to {beyond[-1]:,}. The model fails on "
        f"{counted(len(beyond), 'token')}: {quoted(names)}.",
        f"Call model.resize_token_embeddings({beyond[-1] + 1}), and save the model. To change only vocab_size "
        "would keep its weights from loading.",
        tuple(beyond),
        own_text(backend, names[0]) if beyond[0] in backend.added else None,
    )


def _pad_is_eos(backend: Backend) -> Iterator[Finding]:
    facts = outline(backend).facts
    # The config's eos_token is the one that training puts at the end. It comes first.
    if not facts or not facts.pad or next(iter(facts.pad)) != next(iter(facts.eos), None):
        return
    [(token_id, name)] = facts.pad.items()
    fix, new_id = None, int(token_table(backend).ids[-1]) + 1
    if spare := _spare_token(backend):
        change = f"Pad with {quote(spare.content)} ({spare.id}), which has no other use."
        fix = Fix(change, partial(editing.set_pad_token, content=spare.content, token_id=spare.id), changes_config=True)
    elif new_id < (backend.spec.config.embedding_rows or new_id + 1) and backend.id_of("<pad>") is None:
        change = 'Add "<pad>" after the last id, and pad with that. The model needs an embedding row for it.'
        fix = Fix(change, partial(_with_new_pad, added_ids=backend.added_ids), changes_config=True)
    yield Finding(
        "pad-is-eos",
        "warning",
        f"{quote(name)} ({token_id}) is both the padding and the EOS. A collator that masks padding by its id hides "
        "every EOS too, and the model then never learns to stop.",
        "Pad with a token of its own, or make the labels from the attention mask.",
        (token_id,),
        fix=fix,
    )


def _spare_token(backend: Backend) -> AddedToken | None:
    config, facts = backend.spec.config, outline(backend).facts
    in_use = {config.token(role) for role in ROLES if role != "unk_token"} | {*(facts.eos.values() if facts else ())}
    if not (backend.spec.has_all_byte_fallbacks or backend.spec.spelling.byte_level):  # so a text can be unknown
        in_use.add(backend.spec.unknown_piece)
    templates, rows = " ".join(config.chat_templates.values()), config.embedding_rows
    free = [
        token
        for token in backend.added.values()
        if token.special
        and token.content not in in_use
        and token.content not in templates
        and token.id < (rows or token.id + 1)
    ]
    named = [token for name in _SPARE_NAMES for token in free if name.search(token.content)]
    unknown = [token for token in free if token.content in (config.token("unk_token"), backend.spec.unknown_piece)]
    return next(iter(named + unknown), None)


def _with_new_pad(spec: Spec, added_ids: dict[str, int]) -> Spec:
    spec = editing.register_as_special(editing.add_pieces(spec, ["<pad>"], added_ids), ["<pad>"])
    return editing.set_pad_token(spec, "<pad>", spec.vocab["<pad>"])


def _config_only(backend: Backend) -> Iterator[Finding]:
    if not (names := backend.spec.origin.config_only):
        return
    ids = {name: token_id for name in names if (token_id := backend.id_of(name)) is not None}
    named = listed(f"{quote(name)} ({token_id})" for name, token_id in ids.items())
    yield Finding(
        "config-only-token",
        "warning",
        f"Only the config registers {named}. transformers does so too, as we do here, but a program that reads "
        "tokenizer.json alone splits such a token into ordinary pieces.",
        "Put them in the added_tokens of tokenizer.json.",
        tuple(ids.values()),
        own_text(backend, names[0]),
        Fix(f"Write {quoted(names)} into tokenizer.json."),
    )


def _wrong_class(backend: Backend) -> Iterator[Finding]:
    if backend.spec.config.tokenizer_class == "LlamaTokenizer" and backend.spec.spelling.byte_level:
        yield Finding(
            "wrong-tokenizer-class",
            "warning",
            "The config's tokenizer_class is Llama's, which writes a space as ▁, but tokenizer.json is byte-level. "
            "Early releases of transformers 5, such as 5.3, go by the class and lose every space.",
            f"Set tokenizer_class to {FOLLOWS_THE_FILE}.",
            example=own_text(backend, own_word(backend)),
            fix=follow_the_file(),
        )


def check_settings(backend: Backend) -> Iterator[Finding]:
    """It encodes. A tokenizer.json that does otherwise than its config gives other ids from one program to the next."""
    spec = backend.spec
    is_file = spec.origin.format == TOKENIZER_JSON
    frame_faults, frame_fix = _frame_faults(backend) if is_file else ([], None)
    facts = {
        name: value
        for name, value in _settings_of_the_file(backend).items()
        if is_file and spec.config.flag(name) is (not value)
    }
    faults = [*frame_faults, *(f"{name} is {quote(not value)}" for name, value in facts.items())]
    sentences = []
    if faults:
        sentences.append(
            f"In the config {listed(faults)}, but tokenizer.json does otherwise. Programs that read that file "
            "ignore the config, and whether transformers does depends on its version and the class."
        )
    if shadowed := spec.origin.shadowed:
        sentences.append(
            f"An older config file lists {quoted(shadowed)}, but transformers does not open that file once "
            "tokenizer_config.json has an added_tokens_decoder."
        )
    if not sentences:
        return
    fixes = [frame_fix] if frame_fix else []
    if facts:
        changes = listed(f"{name} to {quote(value)}" for name, value in facts.items())
        fixes.append(
            Fix(
                f"In the config, set {changes}, as the file does.",
                partial(editing.change_settings, settings=facts),
                True,
            )
        )
    if shadowed:
        fixes.append(Fix("Leave the older config files out.", changes_config=True))
    edit = partial(editing.edited, edits=[each.edit for each in fixes if each.edit])
    yield Finding(
        "config-ignored",
        "warning",
        " ".join(sentences),
        "Make the files agree, on whichever the model was trained with.",
        example=own_text(backend),
        fix=Fix(" ".join(each.change for each in fixes), edit, any(each.changes_config for each in fixes))
        if fixes
        else None,
    )


def _frame_faults(backend: Backend) -> tuple[list[str], Fix | None]:
    """add_bos_token and add_eos_token, beside what the post-processor does."""
    config, summary = backend.spec.config, outline(backend)
    template = summary.templates[False, True] or ()
    text_at = next((index for index, slot in enumerate(template) if slot.sequence == 0), None)
    if text_at is None:
        return [], None
    sides = {"bos_token": template[:text_at], "eos_token": template[text_at + 1 :]}
    frame = {role: [(summary.frame_pieces[slot.id].raw, slot.id) for slot in slots] for role, slots in sides.items()}
    faults, changes = [], []
    for role, tokens in frame.items():
        name, is_wanted = config.token(role), config.flag(f"add_{role}")
        if name is None or is_wanted is None or (token_id := backend.id_of(name)) is None:
            continue
        if is_wanted != any(each == token_id for _, each in tokens):
            faults.append(f"add_{role} is {quote(is_wanted)}")
            changes.append(f"{'add' if is_wanted else 'leave out'} {quote(name)}")
            others = [token for token in tokens if token[1] != token_id]
            wanted = [(name, token_id)] if is_wanted else []
            frame[role] = wanted + others if role == "bos_token" else others + wanted
    edit = partial(editing.put_around_text, before=frame["bos_token"], after=frame["eos_token"])
    return faults, Fix(f"Have the post-processor {listed(changes)}, as the config says.", edit) if faults else None


def _settings_of_the_file(backend: Backend) -> dict[str, bool]:
    spelling, facts = backend.spec.spelling, {"do_lower_case": "q" in backend.normalize("Q")}
    if spelling.byte_level or spelling.space_mark:
        facts["add_prefix_space"] = spelling.bytes_of("".join(backend.pre_tokenize("q"))).startswith(b" ")
    return facts
