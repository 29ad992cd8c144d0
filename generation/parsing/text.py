"""The part of a reply that the model says in its own voice."""

import re
import unicodedata

from generation.calls import Failure, Reply
from generation.parsing.thinking import answer_start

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
    start = answer_start(text)
    if start is None:
        return failure("unclosed thinking", reply)
    return text[start:].strip() or failure("empty reply", reply)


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


def _tidy(text: str) -> str:
    """Single spaces, no empty lines, and ASCII for full-width digits and punctuation."""
    text = re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))
