"""Where a model's thinking ends and its answer begins."""

import re

# Not `reason`, which the question's prompt asks for as part of the answer.
_TAG_NAMES = (
    *("think", "thinking", "thoughts?", "reasoning", "analysis", "reflection", "scratch_?pad"),
    *("(?:thought|thinking|reasoning)_process", "(?:inner|internal)_(?:monologue|thoughts?|reasoning)"),
)
# Each family's opening and closing mark, as regular expressions.
_FAMILIES = (
    *((f"(?i:<{name}>)", f"(?i:</{name}>)") for name in _TAG_NAMES),
    (r"<\w{1,20}[:_|]think\w{0,8}>", r"</\w{1,20}[:_|]think\w{0,8}>"),  # Seed, MiniMax, ERNIE, LongCat, K2
    (r"\[THINK\]", r"\[/THINK\]"),  # Mistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"<\|open\|>think<\|sep\|>", r"<\|close\|>think<\|sep\|>(?:<\|open\|>response<\|sep\|>)?"),  # Kimi K3
    (r"<\|channel>thought|\Athought\n", r"<channel\|>"),  # Gemma 4, and what is left without special tokens
    # gpt-oss, likewise
    (r"<\|channel\|>analysis|\Aanalysis(?=[^\sa-z,.:;])", r"<\|channel\|>final<\|message\|>|assistantfinal"),
    (r"<\|START_THINKING\|>", r"<\|END_THINKING\|>(?:\s*<\|START_(?:RESPONSE|TEXT)\|>)?"),  # Cohere
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>(?:\s*<\|begin_of_solution\|>)?"),  # OpenThinker
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
    (r"<\|content_thinking\|>", r"<\|content_text\|>"),  # Inkling
    (r"\A ?to=self<\|message\|>", r"assistant to=user<\|message\|>"),  # Muse
    (r"\AHere are my reasoning steps:", r"\[BEGIN FINAL RESPONSE\]"),  # Apriel
)
_MARKS = (f"(?P<open{n}>{opens})|(?P<close{n}>{closes})" for n, (opens, closes) in enumerate(_FAMILIES))
# Every mark opens the text or begins with one of these, and testing that first makes a scan far quicker.
_BEGINNINGS = ("<", "[", "◁", "assistant")
_MARK = re.compile(rf"(?={'|'.join(map(re.escape, _BEGINNINGS))}|\A)(?:{'|'.join(_MARKS)})")
_IN_A_SENTENCE = re.compile(r"(?:[^\s.!?] |[`\"'“‘(*])\Z")


def answer_start(text: str) -> int | None:
    """Where the text after any thinking begins: 0 if there is none, None if it is never closed."""
    start, opened = _scan(text)
    return None if opened else start


def open_thinking(prompt: str) -> str:
    """The mark that leaves a prompt's thinking open, as DeepSeek-R1's template does, or nothing."""
    opened = _scan(prompt)[1]
    return opened[0] if opened else ""


def has_mark(text: str) -> bool:
    return bool(_MARK.search(text))


def _scan(text: str) -> tuple[int, re.Match[str] | None]:
    """The end of the last thinking, and the mark of any that is still open."""
    if not (any(map(text.__contains__, _BEGINNINGS)) or _MARK.match(text)):
        return 0, None
    start, opened, mentioned = 0, None, None
    for mark in _MARK.finditer(text):
        closes = (mark.lastgroup or "").startswith("close")
        if opened:
            if closes and _is_pair(opened, mark):
                start, opened = mark.end(), None
        elif not closes:
            opened, mentioned = (None, mark) if _is_mention(mark, start) else (mark, mentioned)
        elif mentioned and _is_pair(mentioned, mark) and "\n" not in text[mentioned.end() : mark.start()]:
            mentioned = None
        elif not _is_mention(mark, start):  # the chat template opened the block
            start = mark.end()
    return start, opened


def _is_pair(opening: re.Match[str], closing: re.Match[str]) -> bool:
    return (opening.lastgroup or "").replace("open", "close") == closing.lastgroup


def _is_mention(mark: re.Match[str], start: int) -> bool:
    """Inside a sentence, quotation marks or a code fence, a tag is only talked about."""
    text = mark.string
    if text.count("```", start, mark.start()) % 2 and "```" in text[mark.end() :]:
        return True
    inside = _IN_A_SENTENCE.search(text[max(start, mark.start() - 2) : mark.start()])
    return bool(inside) and not text.startswith("\n", mark.end())
