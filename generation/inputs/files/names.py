"""One spelling for names and ids: é is one character on most systems, and e with an accent on macOS."""

import unicodedata


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)
