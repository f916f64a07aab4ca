"""Word checks on what goes to a model and what comes back. No verdict rests on them: rules make that."""

import re
from collections.abc import Sequence

from housecheck.providers.orders import gives_orders
from housecheck.providers.prose import is_plain
from housecheck.text import fold

_NAME = re.compile(r"[\w ,.'’()/%+&*-]{3,80}")
_MOST_WORDS = 8
_REASSURANCE = re.compile(
    r"\b(?:safe(?:ly|r|st)?|harmless|hypoallergenic|non-?(?:toxic|allergenic)|all clear|go ahead"
    r"|free (?:from|of)|(?:is|are|it's|be) (?:an? |\w+ly )?(?:\w+[- ]){1,2}free(?! radical| fatty| sugar)"
    r"|(?:is|are|it's) (?:\w+ly )?suitable"
    r"|(?:no|zero|without(?: any)?) (?:known )?(?:risks?|dangers?|concerns?|allergens?|worry|worries)"
    r"|(?:nothing|no need|no reason) to worry|(?:does not|doesn't|do not|don't) contain|contains? no"
    r"|(?<!not )(?:fine|ok|okay|good) (?:to (?:eat|use|drink|consume)|for you)"
    r"|you (?:can|may) (?:eat|use|drink|enjoy) (?:it|this))\b"
)
_ALARM = re.compile(r"\b(?:deadly|lethal|fatal|kills? you|terrifying|horrifying|panic|poisonous)\b|\w!")
_TREATMENT = re.compile(
    r"\b(?:take|taking|stop) (?:an? |your )?(?:antihistamines?|medicines?|medications?)\b"
)


def could_be_a_name(text: str) -> bool:
    """Whether an entry is worth asking about, and fit to keep as an ingredient's name."""
    return (
        bool(_NAME.fullmatch(text))
        and any(map(str.isalpha, text))
        and len(text.split()) <= _MOST_WORDS
        and is_plain(text.replace("*", ""))
        and not gives_orders(text, on_a_label=True)
    )


def reassurance_in(text: str) -> str | None:
    """The words with which it promises more than a label can show."""
    return _first(_REASSURANCE, text)


def denial_in(text: str, names: Sequence[str]) -> str | None:
    """The words with which it says that one of these was not found."""
    named = "|".join(re.escape(fold(name).removesuffix("s")) for name in names)
    denial = (
        rf"\b(?:(?:has|is|are|lists|found|shows) no|not (?:include|have|list))"
        rf"(?: any)?(?: traces? of)? (?:{named})s?\b"
        rf"|\b(?:{named})s? (?:is|are|was|were) (?:absent|not (?:present|found))|^nothing (?:was )?found"
    )
    return _first(re.compile(denial), text) if names else None


def bad_tone_in(text: str) -> str | None:
    return _first(_ALARM, text) or _first(_TREATMENT, text)


def _first(pattern: re.Pattern[str], text: str) -> str | None:
    match = pattern.search(fold(" ".join(text.split())))
    return match[0] if match else None
