"""Take an API key out of what a server said, however it was encoded, masked or cut."""

import html
import re
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import unquote

_TELLING = 6  # this many characters of a key in a row are no coincidence
_DECODINGS = 4  # a gateway may quote a server's error inside its own
_WORD = re.compile(r"""[^\s"'`,;:=&?(){}\[\]<>]+""")
_ESCAPE = re.compile(r"""\\+(?:u00([2-7][0-9a-f])|x([2-7][0-9a-f])|(/))""", re.IGNORECASE)
_MASK = re.compile(r"[*•…#]+|\.{2,}|x{3,}")


def without_key(text: str, key: str) -> str:
    """The text with its escapes undone, and `[key]` for each word that holds a part of the key."""
    raw = key.encode()
    # Base64 has three spellings of a text, by where in a longer one it starts.
    encoded = [encode(raw[skip:]).decode() for skip in range(3) for encode in (b64encode, urlsafe_b64encode)]
    pieces = _pieces(key, _TELLING).union(*(_pieces(form, 2 * _TELLING) for form in (raw.hex(), *encoded)))
    telling = re.compile("|".join(map(re.escape, pieces)) or "$^", re.IGNORECASE)

    def hide(match: re.Match[str]) -> str:
        word = match[0]
        start, *rest = _MASK.split(word)
        end = rest[-1].rstrip(".") if rest else ""
        masked = rest and ((start and key.startswith(start)) or (end and key.endswith(end)))
        return "[key]" if masked or telling.search(word) or word.rstrip(".") == key else word

    for _ in range(_DECODINGS):
        if len(key) >= _TELLING:  # a shorter one is a placeholder, and may be part of any word
            text = text.replace(key, "[key]")
        text = _ESCAPE.sub(lambda match: match[3] or chr(int(match[1] or match[2], 16)), text)
        text = html.unescape(unquote(text))
    return _WORD.sub(hide, text)


def _pieces(text: str, length: int) -> set[str]:
    return {text[start : start + length] for start in range(len(text) - length + 1)}
