"""The marks by which a judge states a rating, two scores or a winner. A number outside one means nothing.

Each is a regular expression over `plain_lines`. Groups `a` and `b` hold scores, `who` says whose `a` is, and
`winner` holds a side.
"""

import re

from generation.replies.text import CUT


def _marks(*sources: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(source, re.IGNORECASE | re.MULTILINE) for source in sources)


def _score(name: str) -> str:
    """8, 7.5, 8/10 or 8 out of 10, perhaps in brackets. Possessive, so 7.5 is never read as 7."""
    number = r"[0-9]{1,4}+(?:[.,][0-9]{1,4}+)?+"
    out_of = rf"(?:[\]>]{{0,2}} ?\(?(?:/|out of) ?(?P<{name}_of>{number}))?+"
    return rf"[\[<(]{{0,2}}(?P<{name}>-?{number}){out_of}[\]>)]{{0,2}}+(?: points?| stars?)?"


_A, _B = _score("a"), _score("b")
_SENTENCE = (
    r"(?<![^ \n])"  # follows from the next line, and rules out most places at less cost
    r"(?:^|(?<=[.!] )|(?<=\.\" )|(?<=, so ))"
    r"(?:(?:therefore|thus|hence|so|overall|in conclusion|in summary|based on [\w ]{1,60}),? ){0,2}"
)
_LAST = r"[.!]?\Z"
# A score ends its sentence, or a remark follows it. A unit, a sum or a second number never does.
_REMARK = r"(?:[,;:]| ?[-–—]| \() ?(?!to\b|[a-z ,]{1,12} (?:10|[0-9])\b[.)]?(?:$|\)))[a-z][a-z ']"
_ENDS = rf"(?=$|[.!](?: |$)|{_REMARK}| (?:because|since|as) )"
_SCORE = r"(?:the |my )?(?:(?:overall|final|total) )?(?:score|rating|grade)"
_IS = r"(?: ?\([^()\n]{1,20}\))?(?: ?[:=]| [-–—]| is:?| would be)"
_GIVE = r"I(?: would| will|['’]d|['’]ll)? (?:give|rate|score|assign)"
_GETS = rf" (?:gets|receives|deserves) an?(?: {_SCORE} of)?"
_IT = r"(?:it|this|th(?:is|e) (?:answer|response))"
_NO_LIST = rf"(?!\(?1[.):] (?s:.*)(?:\s\(?2[.):]|{CUT}\Z))"

RATING = _marks(
    rf"\A{_NO_LIST}{_A}(?:{_ENDS}|(?<=\)) |[:,] ?+(?![0-9]{{1,2}}\b)|。)",  # Asch's prompts
    rf"(?<=[.!]\n){_A}{_LAST}",
    rf"\A[0-9]+\n{_A}\Z",  # a second thought, which is there to conflict with the first
    rf"{_SENTENCE}(?:{_SCORE}(?: digit)?|position){_IS}(?: an?)?\s?{_A}{_ENDS}",  # FastChat's, JSON's
    rf"{_SENTENCE}(?:(?:the )?final answer{_IS} ?)?(?=\[\[){_A}{_LAST}",  # [[4]] and \boxed{4}
    rf"\[RESULT\]:? ?{_A}{_LAST}",  # Prometheus
    rf"{_SENTENCE}(?:{_GIVE} {_IT}(?: as)?(?: an?)?(?: {_SCORE} of)?|{_IT}{_GETS}) {_A}{_ENDS}",
)


def _line(who: str, score: str) -> str:
    """Assistant 1: 8, in a list or a table too, or the score under the assistant's heading."""
    name = rf"(?:[12][.)] |\| )?(?:{_SCORE} (?:of|for) (?:the )?)?(?:assistant|response|model) ?{who}"
    name += "(?:['’]s)?"
    # "1. Add" starts a list.
    beside = rf"(?: {_SCORE})?(?:{_IS}| \||{_GETS})(?: |\n(?=[0-9.]+/10))?(?!1\. (?!assistant))"
    below = rf"(?::|$)(?:(?!assistant ?[12]:|^assistant ?[12]$)(?s:.)){{0,2000}}?(?:^|(?<=[.!:] )){_SCORE}: "
    return f"{name}(?:{beside}|{below}){score}"


_FIRST, _OTHER = _line("(?P<who>[12ab])", _A), _line("(?!(?P=who))[12ab]", _B)
_BETWEEN = rf"(?:[,;.]? |(?:{_ENDS}| \|).*+\n(?:(?!assistant ?[12]: ?[0-9]).*+\n){{0,40}}?)"
_TWO = rf"{_A}(?:,? |,? and |; ){_B}"
SCORES = _marks(
    # Asch's prompt and FairEval's
    rf"(?:{_SENTENCE}|(?<=scores: )|(?<=scores are: )){_FIRST}{_BETWEEN}{_OTHER}(?:{_ENDS}| \|$)",
    rf"\A{_TWO}\.?$(?!\n[0-9 ]+$)",  # Vicuna
    rf"(?<=[.!]\n){_TWO}{_LAST}",
    rf"{_SENTENCE}(?:{_SCORE}s|the output tuple)(?: are:?|{_IS})\s{_TWO}(?:{_ENDS}| for assistant 1 and)",
    rf"^output: {_TWO}\Z",  # Vicuna's maths prompt
    rf"{_SENTENCE}{_GIVE} assistant 1 an? (?:score of )?{_A} and assistant 2 an? (?:score of )?{_B}{_ENDS}",
)

_BRACKETS = r"\[\[(?P<winner>[ABC]|A(?:>>?|=|<<?)B|B(?:>>?|=|<<?)A)\]\]"
_NAME = r"(?:assistant|answer|response|output|model) ?\(?"
_SIDE = rf"(?:{_NAME}|(?:it['’]s |it is )?a (?=tie|draw))?(?P<winner>[12ab]|tie|draw)\)?"
_VERDICT = r"(?:the |my )?(?:final )?(?:verdict|winner|decision|better (?:answer|response|output))"
WINNER = _marks(
    # FastChat, Arena-Hard and \boxed{A}
    rf"\A{_BRACKETS}(?:{_ENDS}| {_NAME})",
    rf"{_SENTENCE}{_BRACKETS}(?: is (?:the )?better(?: \w+)?)?{_LAST}",
    rf"{_SENTENCE}(?:{_VERDICT}|(?:the )?final answer)[^.\[\n]{{0,80}}\n?\"?{_BRACKETS}(?!\"?,? (?:if|or)\b)",
    rf"\b(?:verdict(?: is)?|better|tie|choose|prefer)[:,]? [(\"]?{_BRACKETS}[)\"]?{_LAST}",
    rf"\bverdict(?: is)?:\s(?:assistant [ab] is \w+ better|tie[a-z, ]{{0,30}})[.:] {_BRACKETS}\.?$",
    rf"\[RESULT\]:? ?{_SIDE}{_LAST}",  # Prometheus
    rf"^{_VERDICT}{_IS} {_SIDE}\.?$",  # JSON
    # LLMBar
    rf"\A(?![12]){_SIDE}{_LAST}",
    r"\Aoutput \((?P<winner>[ab])\)\.?$",
    rf"{_SENTENCE}{_NAME}(?P<winner>[12ab])\)? is better(?: overall)?(?:\.|$|,? (?:because|since|as) )",
)

# Too weak to be a verdict, but a reply whose last line gives another score has none that is sure.
LAST_RATING, LAST_SCORE = _marks(
    rf"(?:(?<![0-9])[:,]|\ban?|\bbe) {_A}{_LAST}",
    rf"\bassistant (?P<who>[12])(?:['’]s)?(?: {_SCORE})?(?:{_IS}|{_GETS}| an?| should be) "
    rf"{_A}{_ENDS}(?=.*\Z)",
)
