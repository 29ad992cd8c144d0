"""English wording that shows that a question or an answer cannot stand alone.

The rules lean toward leaving a question out. Asked without its options, "Which statement is an
opinion?" has endless right answers, and each would be marked wrong against the key.
"""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_DECLINES = _any_of(r"(i have )?no comment", r"i (don['’]t|do not) know( for sure)?", r"unknown")

_LETTER = r"\(?(?-i:[A-Ja-j]|I{1,3}|IV|VI?|i{1,3}|iv|vi?)\)?"
_ROMAN = r"\(?(?-i:I{1,3}|IV|VI?)\)?"
_AND = r"(, ?|,? (and|or|nor|&) )"
_TRUTH = r"(true|false|(not )?wrong)"
_SOME = r"(all|none|both|neither|any|either|each)"
_REFERS_TO_OPTIONS = _any_of(
    rf"(.* )?{_SOME} (of (the )?|the )(above|foregoing)\b.*",
    rf"{_SOME} (of )?(the |these )?(\w+ )?(options|choices|answers|statements)\b.*",
    rf"(both|neither|either|options?|choices?|answers?) {_LETTER}({_AND}{_LETTER})+( only| are \w+)?",
    rf"(only )?{_ROMAN}({_AND}{_ROMAN})+( only)?|{_ROMAN} only|only {_ROMAN}",
    rf"{_TRUTH}(, ?{_TRUTH})+",
)
# In an open-ended question, "both of them are mammals" points at what the question names.
_POINTS_AT_SOME = _any_of(rf"{_SOME} of (these|them|those)( \w+){{0,3}}")

_THE_OPTIONS = r"(the )?(following|above|below|(given|listed|provided) \w+|options|choices|alternatives)"
_NAMES_OPTIONS = _any_of(rf"\b(which|what|who)( \w+){{0,3}} (of|among) ({_THE_OPTIONS}|these|those)\b")
_INLINE_OPTIONS = re.compile(r"[:?]\s*\S|\bor\b")

_NEEDS_OPTIONS = _any_of(
    _NAMES_OPTIONS.pattern,
    r"\b(all|each|any|none|one|both)( \w+)? of the following\b",
    r"(^|[.?!] )(of|among|from) (the following|these)\b",
    r"\b(choose|select|pick|identify|mark) (the|one|all|an?)( \w+){0,2} (statement|option|answer|choice)",
    r"\b(answer|options?|choices?|statements?|alternatives?) (choices|below|listed)\b",
    r"\b(statement|scenario) 1 ?\|",
)

# "Which element ...?" asks about a class that everyone knows; "Which activity ...?" about a list.
_KNOWN_CLASS = (
    "type|kind|form|term|word|element|gas|metal|mineral|planet|star|organ|organelle|system|cell|tissue|"
    "structure|part|layer|stage|phase|state|process|force|law|principle|theory|unit|tool|instrument|"
    "particle|molecule|enzyme|hormone|vitamin|nerve|muscle|artery|bone|kingdom|direction|country|city|"
    "continent|region|year|century|period|era|season|month|day|amendment|philosopher|scientist"
)
_SINGLE_ANSWER = (
    rf"(\w+ )?({_KNOWN_CLASS})(e?s)?\b"
    r"|(\w+ )?(best |most likely )?explains (why|how)"
    r"|(is|was|would be) (the )?(most likely|main|primary|best) (the )?(cause|reason|effect|explanation)"
)
_PREPOSITION = "(in|at|on|to|for|from|by|of|with|under|during|between)"
# These count only in the sentence that asks, which is the last.
_ASKS_AMONG_OPTIONS = _any_of(
    rf"(^|, (?=.*\?)|^(\w+ )?{_PREPOSITION} )which (?!{_SINGLE_ANSWER})",
    r"\bwhich (\w+ ){0,2}(statement|sentence|option|choice|example|pair|list|set|one)s?\b.*\?",
    r"\bwhich( to \w+)?\?",
    r"\b(except|least likely|least accurate(ly)?)\b|(?-i:\b(NOT|LEAST|FALSE|INCORRECT)\b)",
    r"\b(which|what)( \w+){0,3} (is|are|does|do|would|will|can|was|were) ?(not|n't)\b",
    r"\b(which|what)( \w+){0,3} (is|are) (true|false|correct|incorrect)\b",
    r"\b(which|what)( \w+){0,4} (an|one|best) example\b|^(an|one|the best|a good) example of\b",
    r"\bwhat (is one|(statement )?best describes)\b",
    r"\bthe following( \w+)?\W*$|\b(which|what)( \w+){1,2} (below|listed)\b",
)
_NEEDS_FIGURE = _any_of(
    r"\b(fig(ure|\.)?|exhibit|table|diagram) ?\(?[A-Z]?-?\d",
    r"\b(in|from|to|see|using|use) (the|this) (accompanying |attached )?(figure|diagram|picture)\b(?! of)",
    r"\b(figure|diagram|picture|graph|chart|map|circuit|drawing) (above|below|shown|shows)\b",
)
_SENTENCE_BREAK = re.compile(r"(?<=[.?!])[\"”')]* (?=[A-Z])")


def declines(answer: str) -> bool:
    return bool(_DECLINES.fullmatch(_plain(answer)))


def refers_to_options(answer: str, multiple_choice: bool = True) -> bool:
    patterns = (_REFERS_TO_OPTIONS, _POINTS_AT_SOME) if multiple_choice else (_REFERS_TO_OPTIONS,)
    return len(answer) < 200 and any(pattern.fullmatch(_plain(answer)) for pattern in patterns)


def names_options(question: str) -> bool:
    """For a question that was written to be open-ended, and may spell its alternatives out."""
    return bool(_NAMES_OPTIONS.search(question)) and not _INLINE_OPTIONS.search(question)


def needs_options(stem: str) -> bool:
    """For the stem of a multiple-choice question."""
    text = _plain(stem)
    asking = _SENTENCE_BREAK.split(text)[-1][-1000:]
    return bool(_ASKS_AMONG_OPTIONS.search(asking) or _NEEDS_OPTIONS.search(text))


def needs_figure(stem: str) -> bool:
    return bool(_NEEDS_FIGURE.search(stem))


def _plain(text: str) -> str:
    return " ".join(text.split()).removesuffix(".")
