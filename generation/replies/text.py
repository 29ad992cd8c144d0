"""A reply's text: the answer after any thinking, and a judge's as plain lines."""

import re
import unicodedata

import msgspec

from generation.calls import Failure, Reply
from generation.replies.thinking import answer_start

CUT = "…"  # ends a text that was cut off, so that its last number does not pass for a whole one

_END_OF_ANSWER = re.compile(r"(?:<\|close\|>\w+|<\|\w{1,30}\|>|\[END FINAL RESPONSE\]){1,6}\s*\Z")
_JSON_START = re.compile(r'^ *\{\s*"', re.MULTILINE)
_ECHO = re.compile(
    r'^ *>.*|(?<= )["“](?!\[\[[ABC]\]\])[^"“”]{1,2000}["”]'  # FastChat's prompt shows its marks in quotes
    r"|(?<=\n)```\w*\n[^`]*```(?=\s*\S)"  # code between the reasons
    # An answer in the markers that our prompt, or FastChat's, puts around it.
    r"|\[(?:Answer|The Start) of [^\]\n]{1,40}\](?s:.*?)(?:\[(?:The )?End of [^\]\n]{1,40}\]|\Z)",
    re.MULTILINE,
)
_BOXED = re.compile(r"(?:\$\$?|\\[(\[])? ?\\boxed\{(?:\\text\{)?([^{}]{1,12})\}\}? ?(?:\$\$?|\\[)\]])?")
_TIMES = re.compile(r"(?<=[\d)])\*++(?=[\d(])|(?<=[\d)] )\*++(?= [\d(])")  # any other star is emphasis
_MARKUP = re.compile(
    r"^ *(?:```\w*$|#{1,6}|[-•+](?= )|[-=_]{3,}$)|[*`\u200b-\u200f\u2060\ufeff]"
    r"|</?(?:b|i|em|strong|s|score|rating|answer|response)>|<\|\w{1,30}\|>|<(?:eos|end_of_turn)>",
    re.MULTILINE,
)


def read_answer(reply: Reply) -> str | Failure:
    """The reply without its thinking. One that was cut off at max_tokens is still an answer."""
    if reply.finish_reason == "refusal":
        return failure("refusal", reply)
    text = reply.text or ""
    start = answer_start(text)
    if start is None:
        return failure("unclosed thinking", reply)
    answer = _END_OF_ANSWER.sub("", text[start:]) if start else text
    return answer.strip() or failure("empty reply", reply)


def plain_lines(reply: Reply) -> str | Failure:
    """A judge's answer with single spaces, and with no markup, empty line or echoed answer."""
    text = read_answer(reply)
    if isinstance(text, Failure):
        return text
    if reply.finish_reason == "length":
        text = (reply.text or "")[(reply.text or "").rindex(text) :] + CUT  # with its last line break
    text = re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    text = _ECHO.sub("(quoted).", _json_as_lines("\n".join(text.splitlines())))
    text = _MARKUP.sub("", _TIMES.sub("×", _BOXED.sub(r" [[\1]]", text))).replace("_", " ")
    text = "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))
    return text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text


def failure(reason: str, reply: Reply) -> Failure:
    text = reply.text or ""
    return Failure(reason, text if len(text) <= 200 else f"{text[:100]} … {text[-100:]}")


def _json_as_lines(text: str) -> str:
    """An object that ends the text becomes a `key: value` line for each short value, so its prose is gone."""
    if not (found := _JSON_START.search(text)):
        return text
    try:
        fields = msgspec.json.decode(text[found.start() :].removesuffix("```"), type=dict[str, object])
    except (ValueError, RecursionError):
        return text
    lines = (f"{key}: {value}" for key, value in fields.items() if len(str(value)) <= 12)
    return text[: found.start()] + "\n".join(lines)
