"""Which items go to a model, and what it is told of each."""

from collections.abc import Iterable

from housecheck.maintenance.items import Item
from housecheck.maintenance.vocabulary import HIGH
from housecheck.providers.orders import gives_orders
from housecheck.text import fold, shorten

MOST_CONSULTED = 200
_TEXT_SENT = 400


def for_models(items: Iterable[Item]) -> list[Item]:
    """The top items. Emergencies are left to the written safety steps, and any that give orders to the rules.

    The order ignores what models said before, so an unchanged registry always yields the same items.
    """

    def own_scores(item: Item) -> tuple[bool, bool, float, int]:
        return item.impact < HIGH, not item.days_overdue, -item.urgency - item.impact, item.number

    top = sorted((item for item in items if not item.emergency), key=own_scores)[:MOST_CONSULTED]
    return [item for item in top if not gives_orders(describe(item))]


def describe(item: Item) -> str:
    """No reporter or assignee: a name never goes into a prompt."""
    text = shorten(item.text, _TEXT_SENT)
    return f"{text} ({item.location})" if item.location and fold(item.location) not in fold(text) else text
