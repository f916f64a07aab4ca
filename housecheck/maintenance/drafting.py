"""From people's words to an item's fields: what they state stands, and the rules fill in the rest."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, NamedTuple
from uuid import uuid4

from housecheck.errors import InputError
from housecheck.maintenance.false_alarms import unless_cleared
from housecheck.maintenance.items import (
    BY_PERSON,
    BY_RULES,
    PREFIXES,
    TEXT_LIMIT,
    TITLE_LIMIT,
    Details,
    StoredItem,
)
from housecheck.maintenance.rules.hazards import hazards_in
from housecheck.maintenance.rules.intake import assess, assess_all
from housecheck.maintenance.rules.location import locate
from housecheck.maintenance.rules.playbooks import best_match
from housecheck.maintenance.rules.reading import Reading, read
from housecheck.maintenance.rules.subject import subjects
from housecheck.maintenance.vocabulary import Assessment
from housecheck.text import accept, shorten

_NAME_LIMIT = 200
_LATEST_YEAR = 2200
_ALWAYS_SET = ("title", "category", "urgency", "impact")


class Sketch(NamedTuple):
    """A new item that has been checked, and that the rules have yet to read."""

    stated: dict[str, Any]
    stored: dict[str, Any]

    @property
    def text(self) -> str:
        return f"{self.stated['title']}.\n{self.stated.get('description', '')}"


def sketch(details: Details, today: date, stored: dict[str, Any]) -> Sketch:
    """`stored` gives any further fields, such as the reporter or an imported status."""
    stated = _stated(details, today)
    if not stated.get("title"):
        raise InputError('Say what needs doing, such as "kitchen tap dripping".')
    return Sketch(stated, stored)


def draft(sketches: Sequence[Sketch], *, number: int, now: datetime, today: date) -> list[StoredItem]:
    """New items, all under one `number`, which an import settles later.

    The rules read many reports together much faster than one by one.
    """
    scored = [read(each.text) for each in sketches if _needs_no_scores(each)]
    glanced = (
        {"hazard": hazard, "location": _location(reading)}
        for reading, hazard in zip(scored, hazards_in(scored, today), strict=True)
    )
    assessed = iter(assess_all([each.text for each in sketches if not _needs_no_scores(each)], today=today))
    judged = (
        next(glanced)
        if _needs_no_scores(each)
        else vars(_less_cleared(next(assessed), each.text, each.stored.get("false_alarm"), today))
        for each in sketches
    )
    return [_item(each, by_rule, number, now) for each, by_rule in zip(sketches, judged, strict=True)]


def revision(item: StoredItem, details: Details, today: date) -> dict[str, Any]:
    """The fields that an edit changes. New words are judged again, except where a person set the scores."""
    fields = _stated(details, today, item)
    if "title" in fields and not fields["title"]:
        raise InputError("An item needs a title.")
    if (text := item.model_copy(update=fields).text) != item.text:
        assessment = judge(text, item.false_alarm, today)
        by_rule = {"urgency", "impact", "reason"} if item.scored_by != BY_PERSON else set()
        fields = {name: getattr(assessment, name) for name in {"hazard", *by_rule}} | fields
        if by_rule:
            fields = {"scored_by": BY_RULES, "model_quadrant": None} | fields
    return {name: value for name, value in fields.items() if getattr(item, name) != value}


def judge(text: str, cleared: str | None, today: date) -> Assessment:
    """The rules' assessment, less any emergency that lies in words which a person has `cleared`."""
    return _less_cleared(assess(text, today=today), text, cleared, today)


def _less_cleared(assessment: Assessment, text: str, cleared: str | None, today: date) -> Assessment:
    hazard = unless_cleared(assessment.hazard, text, cleared, today)
    if hazard == assessment.hazard:
        return assessment
    if hazard:
        return assessment.model_copy(update={"hazard": hazard, "reason": f"Emergency: {hazard.name}."})
    reading = read(text)
    book = best_match(reading, subjects(reading), assessment.category).playbook
    usual = {
        "urgency": book.urgency,
        "impact": book.impact,
        "reason": "A person said that it is no emergency.",
    }
    return assessment.model_copy(update={"hazard": None, **usual})


def check_date(day: date) -> date:
    if day.year > _LATEST_YEAR:
        raise InputError(f"{day} is too far ahead; the limit is the year {_LATEST_YEAR}.")
    return day


def _needs_no_scores(new: Sketch) -> bool:
    return new.stated.keys() >= {"category", "urgency", "impact"} and not new.stored.get("false_alarm")


def _location(reading: Reading) -> str | None:
    span = locate(reading)
    return reading.quote(*span) if span else None


def _item(new: Sketch, by_rule: dict[str, Any], number: int, now: datetime) -> StoredItem:
    made = {"number": number, "created_at": now, "updated_at": now, "scored_by": BY_RULES}
    fields = {**made, **by_rule, **new.stated, **new.stored}
    fields["id"], fields["ref"] = f"{PREFIXES[fields['category']]}-{number}", fields.get("ref") or uuid4().hex
    return StoredItem.model_validate(fields)


def _stated(details: Details, today: date, current: StoredItem | None = None) -> dict[str, Any]:
    fields = {name: getattr(details, name) for name in details.model_fields_set}
    fields = {name: value for name, value in fields.items() if value is not None or name not in _ALWAYS_SET}
    _clean_words(fields, current.description if current else "")
    for name in fields.keys() & {"urgency", "impact"}:
        if not 0 <= fields[name] <= 1:
            raise InputError(f"The {name} must be from 0 to 1, not {fields[name]:g}.")
        fields |= {"scored_by": BY_PERSON, "model_quadrant": None, "reason": "Scored by a person."}
    if "assignee" in fields:
        fields.setdefault("assignee_slack_id", None)
    if fields.get("due"):
        check_date(fields["due"])
    if recurrence := fields.get("recurrence"):
        due = fields.get("due", current and current.due) or recurrence.first_due(today)
        fields |= {
            "due": due,
            "recurrence": recurrence.model_copy(update={"anchor": recurrence.anchor or due}),
        }
    return fields


def _clean_words(fields: dict[str, Any], current_description: str) -> None:
    for name in fields.keys() & {"location", "assignee"}:
        fields[name] = " ".join(accept(fields[name] or "", what=name, limit=_NAME_LIMIT).split()) or None
    if "description" in fields:
        fields["description"] = accept(fields["description"] or "", what="description", limit=TEXT_LIMIT)
    if "title" in fields:
        whole = " ".join(accept(fields["title"], what="report", limit=TEXT_LIMIT).split())
        fields["title"] = shorten(whole, TITLE_LIMIT)
        if fields["title"] != whole:
            fields["description"] = f"{whole}\n{fields.get('description', current_description)}".strip()
