"""INCI names of plants: a Latin name, perhaps an everyday one, the parts used, and the form."""

import re
from collections import defaultdict
from functools import cache

from housecheck.knowledge import core
from housecheck.knowledge.names import normalise, words, words_of_all
from housecheck.knowledge.qualifiers import Find, Words, changes_the_substance, qualified
from housecheck.knowledge.record import Kind, Record

_PARTS = frozenset(
    words("seed kernel nut fruit peel leaf flower stem root rhizome bark wood herb bud bran germ twig branch")
)
_FORMS = frozenset(words("oil butter extract water juice powder wax cera flour starch gum meal"))
_ABBREVIATED = {"ext": "extract", "extr": "extract", "hydrosol": "water", "distillat": "water"}
_BRACKETED = re.compile(r"\(([^()]*)\)")
_LONGEST = 9


def without_everyday_name(name: Words, find: Find) -> Record | None:
    """ "Theobroma Cacao Cocoa Seed Butter": an INCI name, around a known plant that lost its brackets."""
    if not 3 < len(name) <= _LONGEST or name[-1] not in _FORMS or name[:2] not in _species():
        return None
    for start in (2, 3):
        for end in range(start + 1, len(name)):
            record = find("".join((*name[:start], *name[end:])))
            if record and _is_same_plant(record, name[start:end], name[end:], find):
                return record
    return None


def is_translation(inci: Words, other: Words, find: Find) -> bool:
    """ "Secale Cereale Seed Extract/Rye Seed Extract": a known plant in place of the Latin words."""
    everyday, _, form = _analysed(other)
    if len(inci) < 3 or form != inci[-1] or not (inci[:2] in _species() or inci[-2] == other[-2:][0]):
        return False
    plant = find("".join(everyday))
    return plant is not None and plant.origin == "plant"


def with_its_part_unsaid(text: str) -> Record | None:
    """ "Vitis Vinifera (Grape) Oil", where the core has just one oil of that plant. Parts go in any order."""
    name = tuple(word for word in words(_BRACKETED.sub(" ", text)) if word != "essential")
    if name[:2] not in _species() or any(
        changes_the_substance(words(each)) for each in _BRACKETED.findall(text)
    ):
        return None
    plant, parts, form = _analysed((*name[:-1], _ABBREVIATED.get(name[-1], name[-1])))
    listed = _by_plant().get((plant, form), ())
    fitting = {row for own, row in listed if own == parts} or {row for _, row in listed if not parts}
    record = core.find(normalise(fitting.pop())) if len(fitting) == 1 else None
    return record if record and not record.rules else None  # the law names one part and not another


def starts_with_a_species(text: str) -> bool:
    return words(text)[:2] in _species()


def species_of(record: Record) -> Words:
    """The two Latin words that begin a cosmetic plant's name, or none."""
    if record.origin != "plant" or record.category is Kind.FOOD or not starts_with_a_species(record.name):
        return ()
    species = words(record.name)[:2]
    return () if species[0].endswith("ed") else species  # "Hydrolyzed Rice" is no Latin


def _is_same_plant(record: Record, everyday: Words, part: Words, find: Find) -> bool:
    """Where the record has everyday names they must agree: "Olea Europaea Sunflower Oil" is two oils."""
    if record.origin != "plant" or record.category is Kind.FOOD or _PARTS.issuperset(everyday):
        return False
    product = qualified((*everyday, *part), find) or qualified((*everyday, part[-1]), find)
    if product and product.name == record.name:
        return True
    if everyday[:2] in _species():  # a second plant
        return False
    plant = qualified(everyday, find)
    return record.category is Kind.COSMETIC and plant is not None and plant.origin == "plant"


def _analysed(name: Words) -> tuple[Words, frozenset[str], str]:
    plant = tuple(word for word in name[:-1] if word not in _PARTS)
    return plant, _PARTS.intersection(name[:-1]), name[-1]


@cache
def _by_plant() -> dict[tuple[Words, str], list[tuple[frozenset[str], str]]]:
    """The parts and the row's name, by plant and form."""
    named = [
        (name, row.name)
        for row in core.ingredient_rows()
        if row.origin == "plant" and row.category != Kind.FOOD
        for name in row.names
        if name.count(" ") > 1
    ]
    listed = defaultdict(list)
    for name, (_, row) in zip(words_of_all(name for name, _ in named), named, strict=True):
        plant, parts, form = _analysed(name)
        if form in _FORMS and len(plant) > 1:
            listed[plant, form].append((parts, row))
    return dict(listed)


@cache
def _species() -> frozenset[Words]:
    return frozenset(plant[:2] for plant, _ in _by_plant())
