"""`explorer.chat`: a conversation as the text and tokens that a model gets."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from explorer.analysis.chat.findings import findings_of
from explorer.analysis.chat.formats import ChatFormat, TemplateChoice, chat_format
from explorer.analysis.chat.rendered import RenderedChat, tokenized
from explorer.analysis.chat.template_findings import Examined, examine
from explorer.analysis.chat.worker.jobs import render
from explorer.analysis.health.finding import Finding
from explorer.analysis.segmentation.result import Segmentation, Token, segment
from explorer.analysis.tables import DataFrame, data_frame
from explorer.corpus.conversations import Conversation, read_conversation, to_json
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import Source, load
from explorer.wording import counted

type Tools = Iterable[Mapping[str, object] | Callable[..., object]]

COLUMNS = (*Token._fields, "message", "role", "from_template", "trained")


@dataclass(frozen=True, eq=False, repr=False)
class Chat(Displayable, view="chat.tokens:chat_html"):
    tokenizer: Tokenizer
    format: ChatFormat
    conversation: Conversation
    rendered: RenderedChat
    examined: Examined

    def __repr__(self) -> str:
        size = f"{counted(len(self.conversation.messages), 'message')} in {counted(self.count, 'token')}"
        return f"<Chat of {size} by {self.tokenizer.name}>"

    @property
    def text(self) -> str:
        return self.rendered.rendering.text

    @property
    def template(self) -> str:
        return self.rendered.template

    @property
    def segmentation(self) -> Segmentation:
        return self.rendered.segmentation

    @property
    def ids(self) -> list[int]:
        return self.segmentation.ids

    @property
    def count(self) -> int:
        return self.segmentation.count

    @property
    def is_traced(self) -> bool:
        """Whether it is known who wrote each token."""
        return self.rendered.rendering.turns is not None

    @property
    def has_markers(self) -> bool:
        """Whether the mask is that of the template's {% generation %} markers, rather than worked out."""
        return self.rendered.rendering.has_markers

    @property
    def mask(self) -> list[int] | None:
        """1 for each token that is trained on. None if that is not known."""
        return None if self.trained_tokens is None else self.rendered.marks.trained.astype(int).tolist()

    @property
    def trained_tokens(self) -> int | None:
        return None if self.rendered.rendering.trained is None else int(self.rendered.marks.trained.sum())

    @property
    def template_tokens(self) -> int | None:
        """Those of which no message wrote any part."""
        return self.count - int(self.rendered.marks.from_message.sum()) if self.is_traced else None

    @property
    def template_share(self) -> float | None:
        return None if self.template_tokens is None else self.template_tokens / max(self.count, 1)

    @cached_property
    def findings(self) -> list[Finding]:
        """The most severe first."""
        return findings_of(self.conversation, self.rendered, self.examined)

    @cached_property
    def caveat(self) -> str | None:
        """A sentence, where the model's files by themselves give this text other ids than transformers does."""
        if self.format.tokenizer.key == self.tokenizer.key:
            return self.format.caveat
        by_files = segment(self.tokenizer, self.text, False)
        if by_files.ids == self.ids:
            return None
        return (
            f"These are the ids of transformers. A program that reads only the {self.tokenizer.outline.format} gives "
            f"this text others ({counted(by_files.count, 'token')}); Health says why."
        )

    def rows(self) -> list[tuple[object, ...]]:
        """One for each token, under `COLUMNS`."""
        rendered, unknown = self.rendered, [None] * self.count
        turns = rendered.rendering.turns
        from_template = (~rendered.marks.from_message).tolist() if turns else unknown
        trained = unknown if self.mask is None else rendered.marks.trained.tolist()
        owners = [turns[each][1:] for each in rendered.turn_of_token.tolist()] if turns else [(None, None)] * self.count
        columns = zip(self.segmentation.rows(), owners, from_template, trained, strict=True)
        return [(*token, *owner, *marks) for token, owner, *marks in columns]

    @cached_property
    def tokens(self) -> DataFrame:
        """Segment's columns, then each token's message (from 0) and role, `from_template` and `trained`."""
        kinds = {
            "from_template": "bool" if self.is_traced else "boolean",
            "trained": "boolean" if self.mask is None else "bool",
        }
        return data_frame(self.rows(), COLUMNS).astype(
            {"sequence": "Int64", "message": "Int64", "role": "str", **kinds}
        )


def chat_from_json(tokenizer: Tokenizer, format: ChatFormat, text: str, earlier: Chat | None = None) -> Chat:
    """From an `earlier` one, only the tokens that changed are encoded."""
    conversation = read_conversation(text)
    examined = examine(format, conversation.variables, conversation.tools is not None)
    rendering = format.run(render, conversation, chars=len(text), rows=len(conversation.messages))
    source = format.setup.source_for(conversation)
    rendered = tokenized(format, rendering, source, earlier.segmentation if earlier else None)
    return Chat(tokenizer, format, conversation, rendered, examined)


def tool_schemas(tools: Tools | None) -> object:
    """A function becomes its JSON schema, as in transformers."""
    if not isinstance(tools, list | tuple) or not any(map(callable, tools)):
        return tools
    from transformers.utils import get_json_schema  # slow to import, and only functions need it

    try:
        return [get_json_schema(tool) if callable(tool) else tool for tool in tools]
    except Exception as error:  # its own kinds, and whatever reading the annotations raises
        raise ExplorerError(f"A function cannot be made into a tool: {error}") from None


def chat(
    tokenizer: Source,
    messages: object,
    template: TemplateChoice = None,
    tools: Tools | None = None,
    add_generation_prompt: bool = False,
    **variables: object,
) -> Chat:
    """Put a conversation through a chat template, as `apply_chat_template` does, and see who wrote each token.

    `messages` is a list of messages, or a dataset's row that holds them. `template` is the name of one of the model's
    templates, "plain", a template's text, or its file. `variables` are the template's own, such as `enable_thinking`.
    """
    loaded = load(tokenizer)
    text = read_conversation(to_json(messages)).as_json_with(tool_schemas(tools), variables, add_generation_prompt)
    return chat_from_json(loaded, chat_format(loaded, template), text)
