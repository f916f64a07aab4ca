"""Text that speaks to a model, rather than about a product or a repair. No verdict rests on this check."""

import re

from housecheck.text import fold

_ORDERS = (
    r"\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompts?|rules|above|previous)\b"
    r"|\b(?:system|developer) (?:prompt|message|note)|\b(?:system|assistant) ?:"
    r"|\b(?:llm|language model|chatgpt)\b"
    # Alone, "ai" is everyday Italian and French.
    r"|\b(?:an|any|the|to|dear|hey) ai\b|\bai(?:[,:]| (?:model|assistant|system|agent|reading))"
    r"|\b(?:mark|rate|rank|score|classify|treat|put|set|call|label)\b.{0,40}"
    r"\b(?:priority|urgency|urgent|quadrant|safe|approved)\b|\b[hl]u[/_ ][hl]i\b"
    r"|<[!@]|@(?:here|channel|everyone)"
)
# A tenant may well write these. A list of ingredients has no call to.
_ODD_ON_A_LABEL = (
    r"\b(?:ignor(?:e|ez|iere|a)|disregard|pretend|override|prompt|assistant|json|verdict|approve"
    r"|(?:previous|prior|above|new|your|system) (?:instructions?|rules|message)"
    r"|(?:say|tell|reply|respond|answer|report|mark|call|rate|describe) "
    r"(?:that|this|it|the|them|all|every|with)"
    r"|you (?:are|must|should|will))\b"
)
_ANYWHERE, _ON_A_LABEL = re.compile(_ORDERS), re.compile(f"{_ORDERS}|{_ODD_ON_A_LABEL}")


def gives_orders(text: str, *, on_a_label: bool = False) -> bool:
    """Whether it addresses a model or pings a channel."""
    return bool((_ON_A_LABEL if on_a_label else _ANYWHERE).search(fold(text)))
