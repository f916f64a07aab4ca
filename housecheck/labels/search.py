"""Looks in a read label for what one person avoids."""

from functools import cache
from typing import NamedTuple

from housecheck.labels.mentions import strongest
from housecheck.labels.model import Finding, Label
from housecheck.labels.names import NamedAllergen
from housecheck.labels.tokens import Tokens, singular, tokenize
from housecheck.labels.vocabulary import TABLES, phrases_in, read_table

_SHORTEST_IN_GERMAN_COMPOUND = 5
_LONGEST_SPLIT = 3


class _Compounds(NamedTuple):
    openings: set[str]
    endings: set[str]
    wholes: set[str]
    plurals: list[tuple[str, str]]


def find_allergen(label: Label, named: NamedAllergen) -> Finding | None:
    """The finding for a whole allergen, or for one member of it. Unspecified "nuts" may be any nut."""
    mentions = (
        mention
        for mention in label.mentions
        if mention.allergen == named.allergen
        and (not named.source or not mention.sources or named.source in mention.sources)
    )
    return next(iter(strongest(mentions)), None)


def find_term(label: Label, term: str) -> Finding | None:
    """Any typed ingredient, as whole words outside free-from claims, reported under its lower-case name."""
    wanted = [word for word in tokenize(term).words if word[0].isalnum()]
    if not wanted:
        return None
    name = " ".join(term.lower().split())
    forms = _forms(wanted)
    reach = len(wanted) + _LONGEST_SPLIT
    german = "de" in label.languages and len("".join(wanted)) >= _SHORTEST_IN_GERMAN_COMPOUND
    mentions = []
    for stretch in label.stretches:
        tokens = tokenize(stretch.text)
        # Someone who typed "cherry tomato" means just that.
        namesakes = _namesakes_in(tokens.words) if len(wanted) == 1 else ()
        for start, word in enumerate(tokens.words):
            if start in namesakes:
                continue
            end = (
                start + 1
                if _in_compound(word, forms, german=german)
                else _run_end(tokens, start, reach, forms)
            )
            if end:
                mentions.append(Finding(name, stretch.level, tokens.quote(*tokens.segment(start, end))))
    return next(iter(strongest(mentions)), None)


def without_namesakes(text: str) -> str:
    """The folded words, less any that only describes another food: the "cranberry" of "cranberry beans"."""
    words = tokenize(text).words
    namesakes = _namesakes_in(words)
    return " ".join(word for index, word in enumerate(words) if index not in namesakes) if namesakes else text


def _namesakes_in(words: list[str]) -> set[int]:
    keys = [singular(word) for word in words]
    return {
        index
        for index, key in enumerate(keys)
        for before, phrase in _namesakes().get(key, ())
        if index >= before and keys[index - before : index - before + len(phrase)] == phrase
    }


@cache
def _namesakes() -> dict[str, list[tuple[int, list[str]]]]:
    """For each such word, its phrases and how many words come before it in each."""
    return {
        word: [(phrase.split().index(word), phrase.split()) for phrase in phrases_in(value)]
        for word, value in read_table(TABLES / "compounds.ini").items("namesakes")
    }


def _forms(words: list[str]) -> set[str]:
    """The words run together, so that spaces and hyphens do not matter, in the singular and the plural."""
    joined = "".join(words)
    forms = {joined, joined + "s", "".join(word.removesuffix("s") for word in words)}
    forms.add("".join([words[0] + "s", *words[1:]]))  # "pommes de terre"
    for one, many in _compounds().plurals:
        for old, new in ((one, many), (many, one)):
            # Short words differ by a letter too easily: "pea" and "pee", "cod" and "code".
            if joined.endswith(old) and len(joined) - len(old) + len(one) > 4:
                forms.add(joined.removesuffix(old) + new)
    return forms - {""}


def _run_end(tokens: Tokens, start: int, reach: int, forms: set[str]) -> int | None:
    joined = ""
    for end in range(start, min(start + reach, len(tokens.words))):
        word = tokens.words[end]
        if word[0].isalnum():
            joined += word
            if joined in forms:
                return end + 1
        elif not joined or word not in "()/&":
            break
    return None


def _in_compound(word: str, forms: set[str], *, german: bool) -> bool:
    """The word "cornstarch" holds corn and "Ingwerpulver" Ingwer, but "peanut" holds no pea."""
    openings, endings, wholes, _ = _compounds()
    if singular(word) in wholes:
        return word in forms
    for form in forms:
        before, found, after = word.partition(form)
        linked = len(after) > 1 and after[0] in "ns" and after[1:] in endings  # Zitrone-n-saft
        if found and before in openings and (after in endings or linked):
            return True
        if found and german and (not before or not after):
            return True
    return False


@cache
def _compounds() -> _Compounds:
    table = read_table(TABLES / "compounds.ini")["compounds"]
    openings, endings = ({"", *phrases_in(table[key])} for key in ("openings", "endings"))
    plurals = [pair.strip().replace("-", "").partition(">")[::2] for pair in table["plurals"].split(",")]
    endings |= {ending + "s" for ending in endings if ending}
    return _Compounds(openings, endings, set(phrases_in(table["wholes"])), plurals)
