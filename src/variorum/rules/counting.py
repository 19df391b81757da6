"""Words and tokens."""

from itertools import filterfalse

import regex

# Unicode's word boundaries keep "don't" whole, and part Chinese at each character.
_BOUNDARY = regex.compile(r"(?V1w)\b")
_WORD_START = regex.compile(r"(?V1w)\b_*+[\p{L}\p{N}]")
_BYTES_PER_TOKEN = 4


def pieces(text: str) -> list[str]:
    """The words of a text and all that stands between them. Joined, they give the text."""
    return list(filter(None, _BOUNDARY.split(text)))


def count_words(text: str) -> int:
    # No word spans a space, and a run of ASCII letters is one. Only the other runs need the slow pattern.
    runs = text.encode().split()
    others = list(filterfalse(bytes.isalpha, runs))
    return len(runs) - len(others) + len(_WORD_START.findall(b" ".join(others).decode()))


def estimate_tokens(text: str) -> int:
    return -(-len(text.encode()) // _BYTES_PER_TOKEN)
