"""Which of many reports are worth reading closely, judged by the words they share with a new one."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from housecheck.maintenance.rules.lexicon import Phrase, lexicon
from housecheck.text import fold

# Cut to five letters, "dripping" meets "drippy" and "toilets" meets "toilet".
_STEM = re.compile(r"(\w{1,5})\w*")
_BARE_WORDS = re.sub(rb"[^\w\x80-\xff]", b" ", bytes(range(256)).lower())
"""For `bytes.translate`: lower case, with spaces for ASCII punctuation."""
# Where a synonym already counts, the very same word adds only this share.
_SAME_WORD = 0.25


class WordIndex:
    def __init__(self) -> None:
        self._texts: dict[int, str] = {}
        self._holders: dict[str, list[int]] = defaultdict(list)

    def add(self, texts: dict[int, str]) -> None:
        self._texts |= texts
        # Words repeat, so each is stemmed once for the whole batch.
        by_word: dict[bytes, list[int]] = defaultdict(list)
        for number, text in texts.items():
            for word in text.encode().translate(_BARE_WORDS).split():
                by_word[word].append(number)
        for word, numbers in by_word.items():
            for stem in (word[:5].decode(),) if word.isascii() else _stems(word.decode()):
                self._holders[stem] += numbers

    def remove(self, numbers: Collection[int]) -> None:
        for stem in {stem for number in numbers for stem in _stems(self._texts.pop(number))}:
            self._holders[stem] = [number for number in self._holders[stem] if number in self._texts]

    def ranked(self, text: str, concepts: Iterable[str]) -> list[int]:
        """Those that share a word with `text` or name one of `concepts`, best and then newest first."""
        synonyms = [_stems_by_concept().get(concept, set()) for concept in sorted(concepts)]
        covered = set().union(*synonyms)
        terms = [(stems, 1.0) for stems in synonyms]
        terms += [({stem}, _SAME_WORD if stem in covered else 1.0) for stem in sorted(set(_stems(text)))]
        scores: dict[int, float] = defaultdict(float)
        for stems, weight in terms:
            holders: set[int] = set().union(*(self._holders.get(stem, ()) for stem in stems))
            rarity = weight * math.log(1 + len(self._texts) / max(len(holders), 1))
            for number in holders:
                scores[number] += rarity
        return sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)


def _stems(text: str) -> list[str]:
    return _STEM.findall(fold(text))


@cache
def _stems_by_concept() -> dict[str, set[str]]:
    """The last word of each way to write a concept: "faucet" for a tap."""
    stems: dict[str, set[str]] = defaultdict(set)

    def walk(phrases: dict[str, Phrase]) -> None:
        for word, phrase in phrases.items():
            if phrase.concept:
                stems[phrase.concept] |= {word[:5], f"{word}s"[:5]}
            walk(phrase.longer)

    walk(lexicon().phrases)
    return stems
