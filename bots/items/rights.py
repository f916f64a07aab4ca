"""Who may see an item, and who may change it."""

from bots.ids import Step
from bots.plumbing.people import Person, Rank
from housecheck.maintenance.items import Item, Status

# Putting work off is a decision, even on one's own report.
_DECISIONS = (Step.DEFER, Step.SKIP)


def _owns(person: Person, item: Item) -> bool:
    return person.id in (item.reporter_slack_id, item.assignee_slack_id)


def rank_to_see(person: Person, item: Item) -> Rank:
    return Rank.GUEST if _owns(person, item) or person.id in item.followers else Rank.MEMBER


def rank_to_take(step: Step, person: Person, item: Item) -> Rank:
    if step in _DECISIONS or not _owns(person, item):
        return Rank.DECIDER
    # A merge shows the item that is kept, which is someone else's.
    return Rank.MEMBER if step is Step.MERGE else Rank.GUEST


def steps_for(person: Person, item: Item) -> list[Step]:
    """What fits the item's state, and is allowed."""
    if item.status is Status.DONE:
        fitting = [Step.REOPEN]
    else:
        unfit = {
            Step.START: item.status is Status.IN_PROGRESS,
            Step.NOT_EMERGENCY: not item.emergency,
            Step.SKIP: not item.recurrence,
            Step.REOPEN: item.status is not Status.DEFERRED,
        }
        fitting = [step for step in Step if not unfit.get(step)]
    return [step for step in fitting if person.rank >= rank_to_take(step, person, item)]
