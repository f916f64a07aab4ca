"""Pieces of the sentences that a scan's reasons are made of."""

from collections.abc import Iterable

from housecheck.labels import ALLERGEN_NAMES
from housecheck.labels.model import Level
from housecheck.text import shorten

_LONGEST_QUOTE = 90
LEVEL_VERBS = {Level.CONTAINS: "Contains", Level.LIKELY: "Likely contains", Level.MAY_CONTAIN: "May contain"}


def allergen_name(allergen: str) -> str:
    return ALLERGEN_NAMES.get(allergen, allergen).lower()


def quote(text: str) -> str:
    return f"“{shorten(text, _LONGEST_QUOTE)}”"


def listing(items: Iterable[str], *, most: int = 12, joiner: str = "and") -> str:
    """Each once, as in "a, b and c" or "a, b and 3 more"."""
    distinct = list(dict.fromkeys(items))
    if len(distinct) > most:
        distinct[most - 1 :] = [f"{len(distinct) - most + 1:,} more"]
    return f" {joiner} ".join(filter(None, [", ".join(distinct[:-1]), *distinct[-1:]]))


def quotes(texts: Iterable[str], *, most: int = 6) -> str:
    return listing(map(quote, texts), most=most)


def to_check(text: str, resembles: str) -> str:
    return f"Check {quote(text)} on the pack: it is close to {resembles}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith(".") else ".")
