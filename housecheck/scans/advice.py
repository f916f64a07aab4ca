"""The rule-written explanation: what to do about a verdict."""

from collections.abc import Sequence

from housecheck.knowledge.record import Market
from housecheck.scans.result import Reason, Topic, Weight

_ADVICE = {
    (Weight.STOP, Topic.ALLERGY): "Choose another product.",
    (Weight.STOP, Topic.DIET): "Choose another product.",
    (Weight.STOP, Topic.LAW): "Choose another product. This may be old stock, or made for another market.",
    (
        Weight.CHECK,
        Topic.ALLERGY,
    ): "If you react to small amounts, ask the maker first or choose another product.",
    (Weight.CHECK, Topic.DIET): "Look for a vegan or vegetarian mark on the pack, or ask the maker.",
    (Weight.GAP, Topic.PROFILE): "Check the spelling in your profile, or add the name that labels use.",
    (Weight.MIND, Topic.SKIN): "It may not suit your skin.",
    (Weight.MIND, Topic.LAW): "No ban is known to apply to this product throughout the market today.",
}
_OTHERWISE = {
    Weight.STOP: "Choose another product.",
    Weight.CHECK: "Consider another product.",
    Weight.GAP: "Read the pack yourself, or ask the maker: the part that was not checked could matter.",
}


def advice(reasons: Sequence[Reason], *, personal: bool, market: Market | None) -> str:
    """`reasons` come heaviest first."""
    if not reasons or reasons[0].weight is Weight.NOTE:
        return _all_clear(reasons, personal=personal)
    first = reasons[0]
    text = _ADVICE.get((first.weight, first.topic)) or _OTHERWISE[first.weight]
    if first.topic is Topic.LAW and not market:
        text += " No market is set, so both US and EU law count."
    return text


def no_ban(reasons: Sequence[Reason]) -> str:
    return "no outright ban" if any(reason.conditional for reason in reasons) else "no ban"


def _all_clear(reasons: Sequence[Reason], *, personal: bool) -> str:
    if not personal:
        return f"Every ingredient was recognised and {no_ban(reasons)} was found. No profile was checked."
    tip = any(reason.topic is Topic.SKIN for reason in reasons)
    found = (
        "is a reason to avoid it. The tip for your skin is a small matter" if tip else "matches your profile"
    )
    return (
        f"Every ingredient was recognised and {no_ban(reasons)} was found. Nothing listed {found}. "
        "A label cannot show everything, and recipes change."
    )
