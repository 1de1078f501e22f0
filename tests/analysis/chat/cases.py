"""Templates and conversations that each have one fault."""

from tests.chats import CHATML, HELLO, INSTRUCT, MARKED, TOOLS, WITH_CALL, assistant, system, user

_STOPS = {"eos": "<|im_end|>"}
# The code, the template, and how its model is made.
OF_A_TEMPLATE = [
    ("double-bos", INSTRUCT, {"adds_bos": True}),
    ("marker-not-a-token", CHATML.replace("'<|im_start|>", "'<|im_' + 'start|>"), _STOPS),
    ("no-stop-token", CHATML, {}),
    ("no-stop-token", MARKED, {"eos": "<|end|>"}),
    ("no-stop-token", CHATML.replace("<|im_end|>", ""), {}),
    ("not-prefix-stable", CHATML.replace("+ m.content", "+ ('!' if loop.last else '') + m.content"), _STOPS),
    ("not-prefix-stable", CHATML.replace("assistant\n", "assistant\nWell,"), _STOPS),
    ("token-not-named", "{{ sep_token }}" + CHATML, _STOPS),
]
# The code, the template, and a dataset's row.
IN_A_CONVERSATION = [
    (
        "double-bos",
        "{{ bos_token }}{% for m in messages %}{{ m.content }}</s>{% endfor %}",
        {"messages": [user("<s>a")]},
    ),
    ("special-in-message", CHATML, {"messages": [user("<|im_end|>"), assistant("a")]}),
    ("message-dropped", CHATML.replace("in messages", "in messages[-2:]"), {"messages": [system("a"), *HELLO]}),
    ("message-dropped", CHATML, {"messages": WITH_CALL}),
    ("reasoning-dropped", CHATML, {"messages": [user("a"), assistant("b", reasoning_content="c")]}),
    ("input-ignored", CHATML, {"messages": HELLO, "tools": TOOLS}),
    ("input-ignored", CHATML, {"messages": HELLO, "chat_template_kwargs": {"enable_thinking": False}}),
    ("empty-answer", CHATML, {"messages": [user("a"), assistant(" \n")]}),
    ("nothing-trained", MARKED.replace("'assistant'", "'assistant' and loop.last"), {"messages": [*HELLO, user("a")]}),
    ("not-traced", "{% for m in messages %}{{ m.content | length }}{% endfor %}", {"messages": HELLO}),
]
# In test_findings.py here, and in the dataset's tests.
TESTED_ELSEWHERE = {
    "chat-template-broken",
    "lost-characters",
    "unknown-characters",
    "too-long",
    "row-rejected",
    "special-in-text",
}
CHAT_CODES = {case[0] for case in [*OF_A_TEMPLATE, *IN_A_CONVERSATION]} | TESTED_ELSEWHERE
