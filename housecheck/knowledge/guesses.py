"""Guesses which exact names a piece of damaged text stood for."""

import re
from collections.abc import Sequence

from housecheck.knowledge.base import Knowledge
from housecheck.knowledge.cuts import Name, Unread, around_the_unknown, is_chemical, run_together
from housecheck.knowledge.shapes import respaced, respellings, strange_words
from housecheck.labels.model import Label

_SHORTEST_RUN = 5
_MOST_STRANGE_WORDS = 2
_STRAYS = re.compile(r"^(?:\d{1,2}|[a-z]) | (?:\d{1,2}(?:96)?|[a-z])$", re.IGNORECASE)


class Guesser:
    def __init__(self, label: Label, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._allergens = {mention.allergen for mention in label.mentions}
        self._allergens.update(each.allergen for each in label.suspects)
        self._allergens.update(each.allergen for each in label.remarks)

    def whole_of(self, text: str, *, cutting: bool = True) -> list[Name]:
        """The names that use up all of the text, or none."""
        spaced = respaced(text)
        whole = self._one_name(text) or (self._one_name(spaced) if spaced != text else None)
        names = [whole] if whole else run_together(spaced, self._by_shape) if cutting else []
        if len(names) > 1 and text.isalpha() and not all(is_chemical(name.record) for name in names):
            return []  # two foods in one word make a third: "Weinhefe", "butterfish"
        return names if self._are_plausible(names) else []

    def _one_name(self, text: str) -> Name | None:
        name = self._by_shape(text) if strange_words(text) <= _MOST_STRANGE_WORDS else None
        return name or self._without_strays(text)

    def parts_of(self, text: str) -> list[Name | Unread]:
        pieces = around_the_unknown(text, self._by_shape) if len(text.split()) >= _SHORTEST_RUN else []
        return pieces if self._are_plausible(pieces) else []

    def _are_plausible(self, names: Sequence[Name | Unread]) -> bool:
        """An allergen that the reader did not so much as suspect is a wrong guess: "soie" is no sole."""
        return all(self._allergens.issuperset(name.record.allergens) for name in names if name.record)

    def _without_strays(self, text: str) -> Name | None:
        """A name beside a lone letter, a footnote's number, or a percentage whose sign was read as "96"."""
        bare = _STRAYS.sub("", text)
        name = self._by_shape(bare) if bare != text else None
        # There a letter or a number makes another substance: vitamin K2, Yellow 5.
        plain = name and name.record.origin in ("plant", "animal", "mixed") and not is_chemical(name.record)
        return name if plain else None

    def exact(self, text: str) -> Name | None:
        record = self._knowledge.listed(text)
        return Name(text, record) if record else None

    def respelled(self, text: str) -> Name | None:
        """The name that the text prints like, if there is only one."""
        found = {name.record.name: name for name in map(self.exact, respellings(text)) if name}
        return found.popitem()[1] if len(found) == 1 else None

    def _by_shape(self, text: str) -> Name | None:
        name = self.exact(text) or self.respelled(text)
        return Name(text, name.record) if name else None
