"""The part of a reply that the model says in its own voice."""

import re
import unicodedata

from generation.calls import Failure, Reply

_THINKING_TAG = re.compile(r"<(/?)(?:think|thinking|thought)>|\[(/?)THINK\]", re.IGNORECASE)
_WHOLLY_QUOTED = re.compile(r'```\w*\n([^`]*)```|`([^`]*)`|"([^"]*)"')
_QUOTED_MARK = re.compile(
    r'(verdict(?: is)?:? )"(\[\[[ABC]\]\])"', re.IGNORECASE
)  # as FastChat's prompt shows it
_JSON_KEY = re.compile(r'"([\w ]{1,30})" ?: ?(?:"([\d./]{1,9})")?')
_QUOTED = re.compile(
    r"```[^`]*(?:`{1,2}[^`]+)*(?:```|\Z)|`[^`\n]+`"
    r'|(?<!\w)"[^"]{0,2000}"|“[^“”]{0,2000}”|«[^«»]{0,2000}»'
    r"|(?<!\w)['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}['’](?!\w)"
    r"|^ ?>.*"
    # An answer echoed with the markers that our prompt, or FastChat's, puts around it.
    r"|\[(?:Answer|The Start) of [^\]\n]{1,40}\](?s:.*?)(?:\[(?:The )?End of [^\]\n]{1,40}\]|\Z)",
    re.MULTILINE,
)
_INLINE_TAG = re.compile(r"</?(?:b|i|em|strong|score)>")
_TIMES = re.compile(r"(?<=[\d)])\*++(?=[\d(])|(?<=[\d)] )\*++(?= [\d(])")  # any other star is emphasis
_MARKUP = re.compile(r"\*|^ ?(?:#{1,6}|[-•+](?= ))", re.MULTILINE)


def read_answer(reply: Reply) -> str | Failure:
    """The reply without its thinking. One that was cut off at max_tokens is still an answer."""
    if reply.finish_reason == "refusal":
        return failure("refusal", reply)
    text = reply.text or ""
    kept: list[str] = []
    thinking, position = False, 0
    for tag in _THINKING_TAG.finditer(text):
        closes = _closes(tag)
        if closes and not thinking:  # some chat templates open the block themselves
            kept.clear()
        elif not thinking:
            kept.append(text[position : tag.start()])
        thinking, position = not closes, tag.end()
    if thinking:
        return failure("unclosed thinking", reply)
    return "".join([*kept, text[position:]]).strip() or failure("empty reply", reply)


def open_thinking(prompt: str) -> str:
    """The tag that leaves a prompt's thinking block open, as DeepSeek-R1's template does, or nothing."""
    tags = list(_THINKING_TAG.finditer(prompt))
    return tags[-1][0] if tags and not _closes(tags[-1]) else ""


def own_words(reply: Reply) -> str | Failure:
    """A judge's finished reply as plain lines, with whatever it quotes replaced by an ellipsis."""
    text = read_answer(reply)
    if isinstance(text, Failure):
        return text
    if reply.finish_reason == "length":  # a correction may have been coming, or the 0 of a 10
        return failure("cut off", reply)
    text = _tidy(_INLINE_TAG.sub("", text))
    if wrapped := _WHOLLY_QUOTED.fullmatch(text):
        text = "".join(wrapped.groups("")).strip()
    text = _QUOTED_MARK.sub(r"\1\2", text)
    if text.startswith("{") and text.endswith("}"):
        text = _JSON_KEY.sub(r"\n\1: \2", text[1:-1])
    text = _MARKUP.sub("", _TIMES.sub("×", _QUOTED.sub("…", text)))
    return _tidy(text.replace("_", " "))


def failure(reason: str, reply: Reply) -> Failure:
    text = reply.text or ""
    return Failure(reason, text if len(text) <= 200 else f"{text[:100]} … {text[-100:]}")


def _closes(tag: re.Match[str]) -> bool:
    return bool(tag[1] or tag[2])


def _tidy(text: str) -> str:
    """Single spaces, no empty lines, and ASCII for full-width digits and punctuation."""
    text = re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))
