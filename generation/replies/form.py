"""The form of a reply that begins with its scores: after the first score's line comes the second's label.

It forces no opening and no digit. Those would make a verdict of a refusal, an echo or a score off the
scale, and would leave a model no room to think.
"""

from generation.calls import Form

# Character classes and groups alone, which read the same as a regular expression and as GBNF.
_ANYTHING = r"[^\x00]*"
_SECOND = r"[\n]?" + "".join(f"[{character}]" for character in "Assistant 2:") + _ANYTHING


def _after(classes: list[str], then: str) -> str:
    """Any text, but one that begins with these characters must go on with `then`."""
    for members in reversed(classes):
        then = f"([{members}]{then}|[^{members}]{_ANYTHING})?"
    return then


_AFTER_TEN = _after([r"\n"], _SECOND)
_END_OF_SCORE = rf"([0]{_AFTER_TEN}|[\n]{_SECOND}|[^0\n]{_ANYTHING})?"
_GRAMMAR = _after([*"Assistant 1: ", "1-9"], _END_OF_SCORE)
SCORES_FIRST = Form(regex=_GRAMMAR, gbnf=f"root ::= {_GRAMMAR}")
