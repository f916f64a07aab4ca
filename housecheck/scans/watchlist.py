"""What a profile's words mean. A term that is not understood is still looked for, and its owner is told."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from housecheck.knowledge.base import Knowledge
from housecheck.knowledge.botanicals import species_of
from housecheck.knowledge.classes import IngredientClass, class_named
from housecheck.knowledge.families import Family, family_named
from housecheck.knowledge.record import Record
from housecheck.labels import NamedAllergen, allergens_named, read_label
from housecheck.labels.model import Level
from housecheck.people.profile import Profile
from housecheck.scans.phrases import allergen_name, listing, quote
from housecheck.scans.spellings import nearest_allergens, nearest_names, spelled_out

_BETWEEN_TERMS = re.compile(
    r"[/&+():]|(?<!\d),|,(?!\d)|\. |\s(?:and|or|et|ou|und|oder|y|e|-)\s", re.IGNORECASE
)
_LONG_WORD = 6
_PADDING = re.compile(
    r"\b(?:no|all|any|avoid|to|severe|mild|allerg(?:y|ies|ic)|intoleran(?:t|ce)|sensitiv(?:e|ity))\b"
    r"|[ -]free$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Watch:
    """One thing to look for. With nothing but a name, it is looked for only as typed."""

    name: str
    """In lower case, as results report it."""
    allergen: NamedAllergen | None = None
    record: Record | None = None
    family: Family | None = None
    members_of: IngredientClass | None = None

    @property
    def group(self) -> str | None:
        """The allergen's id, when it stands for the whole of one."""
        return self.allergen.allergen if self.allergen and not self.allergen.source else None


@dataclass(frozen=True)
class Watchlist:
    watches: tuple[Watch, ...]
    notices: tuple[str, ...]
    """One for each term that was not understood."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(allergen_name(watch.name) for watch in self.watches))

    @cached_property
    def allergens(self) -> frozenset[str]:
        return frozenset(watch.group for watch in self.watches if watch.group)

    @cached_property
    def related(self) -> Mapping[str, str]:
        """Allergens that the profile only touches, each with the term that does: cashew, peanut butter."""
        return {
            allergen: watch.name
            for watch in self.watches
            for allergen in _touched_by(watch)
            if allergen not in self.allergens
        }


def watchlist_for(profile: Profile, knowledge: Knowledge) -> Watchlist:
    return _watchlist(profile.allergies, knowledge)


@lru_cache(maxsize=256)
def _watchlist(terms: tuple[str, ...], knowledge: Knowledge) -> Watchlist:
    watches: list[Watch] = []
    notices: list[str] = []
    for term in terms:
        for part in _parts(term, knowledge):
            if understood := _understood(part, knowledge) or _understood(_bare(part), knowledge):
                watches += understood
                continue
            guesses = list(_guesses(_bare(part), knowledge))
            watches += [*guesses, Watch(_bare(part).lower())]
            also = f" and as {listing(allergen_name(guess.name) for guess in guesses)}" if guesses else ""
            notices.append(
                f"{quote(part)} in your profile is not a name that Housecheck knows. It is looked for as "
                f"typed{also}, so it could be missed under another name."
            )
    return Watchlist(tuple(dict.fromkeys(watches)), tuple(notices))


def _parts(term: str, knowledge: Knowledge) -> list[str]:
    """ "Milk and kiwi" is two things, but "mono- and diglycerides" is one."""
    if knowledge.identify(term) or family_named(term):
        return [term]
    parts = (part.strip() for part in _BETWEEN_TERMS.split(term))
    return [part for part in parts if _PADDING.sub("", part).strip()] or [term]


def _bare(term: str) -> str:
    return " ".join(_PADDING.sub(" ", term).split()) or term


def _understood(term: str, knowledge: Knowledge) -> list[Watch]:
    term = spelled_out(term)
    record, family, allergens = knowledge.identify(term), family_named(term), allergens_named(term)
    if allergens and not record and len(term) >= _LONG_WORD:
        # A slip can make one allergen's name look like a compound of another's: "shelfish" is not just fish.
        allergens += tuple(named for name in nearest_allergens(term) for named in allergens_named(name))
    # A whole allergen is left to the label reader: as typed, "milk" would match coconut milk.
    watches = [
        Watch(named.source, named, knowledge.identify(named.source))
        if named.source
        else Watch(named.allergen, named)
        for named in allergens
    ]
    if not (record or family or allergens):
        record = _plant_named(term, knowledge)
    # The English "legumes" is a family, though it is also French for the class of vegetables.
    members_of = class_named(term, None if family or allergens else record)
    if family or members_of or (record and not allergens):
        watches.append(Watch(term.lower(), None, None if allergens else record, family, members_of))
    return watches


def _plant_named(term: str, knowledge: Knowledge) -> Record | None:
    """People avoid "jojoba", and the tables name only what is made of it."""
    products = knowledge.identify_all(f"{term} {form}" for form in ("oil", "extract", "butter"))
    return next((record for record in products if record and species_of(record)), None)


def _guesses(term: str, knowledge: Knowledge) -> Iterator[Watch]:
    """What it may have meant: names a slip away, several names without commas, or allergens in a sentence."""
    if whole := _allowing_a_slip(term, knowledge):
        yield from whole
        return
    for word in term.split():
        near = _allowing_a_slip if len(word) >= _LONG_WORD else _understood
        # "Sodium" alone says little about a longer name, but "kiwi" says enough.
        for watch in near(word, knowledge):
            if (
                watch.allergen
                or watch.family
                or watch.members_of
                or (watch.record and watch.record.origin in ("plant", "animal"))
            ):
                yield watch
    label = read_label(term)
    for allergen in (
        *(each.allergen for each in label.findings),
        *(each.allergen for each in label.suspects),
    ):
        yield Watch(allergen, NamedAllergen(allergen))


def _allowing_a_slip(term: str, knowledge: Knowledge) -> list[Watch]:
    return _understood(term, knowledge) or [
        watch for name in nearest_names(term) for watch in _understood(name, knowledge)
    ]


def _touched_by(watch: Watch) -> list[str]:
    if watch.allergen:
        # Nuts cross-react and share factories. Someone who avoids barley need not hear about wheat.
        return ["tree_nut"] if watch.allergen.allergen == "tree_nut" else []
    return [each.allergen for each in read_label(watch.name).findings if each.level is Level.CONTAINS]
