"""What damaged text may have said: "0il" prints like "oil", and "distea rate" is one word."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice, product

from housecheck.knowledge import core
from housecheck.knowledge.names import SPELLINGS
from housecheck.knowledge.table import items, rows
from housecheck.text import fold

_WORD = re.compile(r"([^\W_]+)")
_GLUED = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")
# No two digits share a shape, and nothing here turns -ite into -ate or methyl into ethyl.
_SHAPES = str.maketrans("01l", "oii")
_LOOSER_SHAPES = str.maketrans("jtfqcvd", "iiigeyo")
# Strokes that merge or part, and rounds that close or open.
_CONFUSIONS = (
    *(("u", strokes) for strokes in ("li", "il", "ii", "ll")),
    *(("m", strokes) for strokes in ("ni", "in", "nn")),
    *(("n", "ri"), ("d", "cl"), ("h", "li"), ("h", "b"), ("o", "c")),
)
_DIGITS = str.maketrans("oli", "011")
_MISREAD_NUMBER = re.compile(r"(?=.*\d)[1-9li][\doli]{1,4}")
_BROKEN_L = re.compile(r"(?<=[a-z])[/\\|](?=[a-z])")
_MISREAD_COMMA = re.compile(r"(.{4,}?)(?:[ij]|(?<![aoy])l|(?<!e)[rt])")
_SHORTEST_LOOSE = 5
_MOST_MISREAD_LETTERS = 2
_SHORTEST = 3
_SHORTEST_GLUED = 4
_CONFUSED_LENGTHS = range(7, 46)
_GLUED_LENGTHS = range(13, 46)
_INCI_STAPLE = re.compile(r"^.{0,30}(?:aqua|parfum).{0,30}$", re.IGNORECASE)
_MOST_READINGS = 8
_CODES = ("ci", "hcl")
_MISREAD_CODES = {"c1"}


def respaced(text: str) -> str:
    """With the spaces that were lost ("GlucoseFructose", "DENATAQUA"), and without those that strayed."""
    parts = _WORD.split(_GLUED.sub(" ", text))
    for place in range(1, len(parts), 2):
        word = parts[place]
        after = parts[place + 2] if parts[place + 1] == " " and place + 2 < len(parts) else ""
        if after.isalpha() and (is_strange(word) or is_strange(after)) and not is_strange(word + after):
            parts[place : place + 3] = "", "", word + after
        elif is_strange(word):
            parts[place] = _unglued(word) or word
    return "".join(parts)


def _unglued(word: str) -> str | None:
    """Two short words in one are as likely a name of their own: "sweetbread", "whitecurrant"."""
    if word.isalpha() and (len(word) in _GLUED_LENGTHS or _INCI_STAPLE.search(word)):
        for cut in range(len(word) - _SHORTEST_GLUED, _SHORTEST_GLUED - 1, -1):
            if not is_strange(word[:cut]) and not is_strange(word[cut:]):
                return f"{word[:cut]} {word[cut:]}"
    return None


def strange_words(text: str) -> int:
    """How many of its words occur in no name of the core, in this or a like shape."""
    return sum(
        word.isalpha() and is_strange(word) and not (_alike(word) or _before_a_misread_comma(word))
        for word in _WORD.findall(fold(text))
    )


def respellings(text: str) -> Iterator[str]:
    """The text with its strange words replaced by known ones of the same shape, or joined to a neighbour."""
    text = fold(text)
    parts = _WORD.split(text)
    places = [place for place in range(1, len(parts), 2) if is_strange(parts[place])]
    choices = {place: alike for place in places if (alike := _alike(parts[place]))}
    for chosen in islice(product(*choices.values()), _MOST_READINGS if choices else 0):
        replaced = dict(zip(choices, chosen, strict=True))
        yield "".join(replaced.get(place, part) for place, part in enumerate(parts))
    for gap in sorted({gap for place in places for gap in (place - 1, place + 1)})[:_MOST_READINGS]:
        if parts[gap] == " " and not is_strange("".join(parts[gap - 1 : gap + 2 : 2])):
            yield "".join((*parts[:gap], *parts[gap + 1 :]))
    if places and places[-1] == len(parts) - 2 and (last := _before_a_misread_comma(parts[-2])):
        yield "".join((*parts[:-2], last))
    if places and _BROKEN_L.search(text):
        yield from (_BROKEN_L.sub(letter, text) for letter in "li")


@lru_cache(maxsize=8192)
def is_strange(word: str) -> bool:
    word, known = fold(word), _known_words()
    return not (word in known or word.removesuffix("s") in known or (word.isdigit() and word[0] != "0"))


@lru_cache(maxsize=4096)
def _alike(word: str) -> list[str]:
    if _MISREAD_NUMBER.fullmatch(word):
        return [word.translate(_DIGITS)]
    shape, by_shape = _shape(word), _words_by_shape()
    alike = by_shape.get(shape) or [f"{each}s" for each in by_shape.get(shape.removesuffix("s"), ())]
    near = [each for each in alike if _misread_letters(word, each) <= _MOST_MISREAD_LETTERS]
    return near or [each for each in dict.fromkeys(_confused(word)) if not is_strange(each)]


def _confused(word: str) -> Iterator[str]:
    for pair in _CONFUSIONS if len(word) in _CONFUSED_LENGTHS else ():
        for seen, printed in (pair, pair[::-1]):
            for match in re.finditer(seen, word) if seen in word else ():
                yield word[: match.start()] + printed + word[match.end() :]


def _before_a_misread_comma(word: str) -> str | None:
    ended = _MISREAD_COMMA.fullmatch(word)
    return ended[1] if ended and not is_strange(ended[1]) else None


def _misread_letters(word: str, other: str) -> int:
    return sum(map(str.__ne__, _close_shape(word), _close_shape(other), strict=False))


def _close_shape(word: str) -> str:
    return word.replace("rn", "m").replace("vv", "w").translate(_SHAPES)


def _shape(word: str) -> str:
    shape = _close_shape(word)
    # Short words are too easily like one another: "emit" is no CMIT.
    return shape.translate(_LOOSER_SHAPES) if len(shape) >= _SHORTEST_LOOSE else shape


@cache
def _known_words() -> frozenset[str]:
    names = [name for row in core.ingredient_rows() for name in row.names]
    names += [word for row in rows("processing_words.csv") for word in items(row["words"])]
    text = fold(" ".join(names))
    # The tables are in British spelling, and give "thiamine" for "thiamin" too.
    american = text.replace("ine ", "in ")
    for british, usual in SPELLINGS:
        american = american.replace(british, usual)
    return frozenset((*_CODES, *_WORD.findall(text), *_WORD.findall(american))) - _MISREAD_CODES


@cache
def _words_by_shape() -> dict[str, list[str]]:
    by_shape = defaultdict(list)
    for word in sorted(_known_words()):
        if (len(word) >= _SHORTEST and not word.isdigit()) or word in _CODES:
            by_shape[_shape(word)].append(word)
    return dict(by_shape)
