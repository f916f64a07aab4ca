"""Modals and their inputs. An input's name is its key in `Incoming.fields`."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import date

from bots.blocks import kit
from bots.blocks.kit import Json, plain_text, present

INPUT_LIMIT = 3_000
_TITLE_LIMIT = 24
_VIEW_CHARACTERS = 40_000
_PROBLEM = "problem"
_SUBMITTED = ("type", "title", "submit", "close", "callback_id", "private_metadata")


def modal(title: str, blocks: Sequence[Json], *, close: str = "Close") -> Json:
    return {
        "type": "modal",
        "title": plain_text(title, _TITLE_LIMIT),
        "close": plain_text(close),
        "blocks": fit_view(blocks),
    }


def form(
    title: str,
    form_id: str,
    blocks: Sequence[Json],
    *,
    submit: str = "Save",
    metadata: Mapping[str, object] | None = None,
) -> Json:
    """`metadata` comes back as `Incoming.metadata`. Slack allows it 3,000 characters of JSON."""
    return modal(title, blocks, close="Cancel") | {
        "callback_id": str(form_id),
        "submit": plain_text(submit, _TITLE_LIMIT),
        "private_metadata": json.dumps(metadata or {}),
    }


def fit_view(blocks: Sequence[Json]) -> list[Json]:
    return kit.bounded(blocks, most=kit.VIEW_BLOCKS, room=_VIEW_CHARACTERS)


def field(name: str, label: str, element: Json, *, optional: bool = True, hint: str = "") -> Json:
    return {
        "type": "input",
        "block_id": name,
        "label": plain_text(label, 2_000),
        "element": element | {"action_id": name},
        "optional": optional,
        **present(hint=hint and plain_text(hint, 2_000)),
    }


def text_box(
    initial: str | None = None, *, placeholder: str = "", multiline: bool = False, limit: int = INPUT_LIMIT
) -> Json:
    extras = present(
        initial_value=initial and initial[:limit],
        placeholder=placeholder and plain_text(placeholder, 150),
        multiline=multiline,
    )
    return {"type": "plain_text_input", "max_length": limit, **extras}


def number_box() -> Json:
    return {"type": "number_input", "is_decimal_allowed": True, "min_value": "0"}


def date_picker(initial: date | None = None) -> Json:
    return {"type": "datepicker", **present(initial_date=initial and initial.isoformat())}


def person_picker(initial: str | None = None) -> Json:
    return {"type": "users_select", **present(initial_user=initial)}


def channel_picker(initial: str | None = None) -> Json:
    only = {"include": ["public", "private"]}
    return {"type": "conversations_select", "filter": only, **present(initial_conversation=initial)}


def file_picker() -> Json:
    return {"type": "file_input", "max_files": 1}


def choice(labels: Mapping[str, str], chosen: str | None = None) -> Json:
    """One of `labels`, which are keyed by value."""
    return kit.menu("Choose", "", [kit.option(label, value) for value, label in labels.items()], chosen)


def checkboxes(labels: Mapping[str, str], ticked: Collection[str] = ()) -> Json:
    options = [kit.option(label, value) for value, label in labels.items()]
    initial = [option for option in options if option["value"] in ticked]
    return {"type": "checkboxes", "options": options, **present(initial_options=initial)}


def refilled(submitted: Json, problem: str) -> Json:
    """A submitted form as the person left it, under a line that says what went wrong."""
    entered = submitted["state"]["values"]
    blocks = [
        block | {"element": _refilled(block["element"], entered[block["block_id"]])}
        if block["type"] == "input"
        else block
        for block in submitted["blocks"]
        if block["block_id"] != _PROBLEM
    ]
    notice = kit.paragraph(f"⚠️ {problem}") | {"block_id": _PROBLEM}
    return present(**{key: submitted.get(key) for key in _SUBMITTED}, blocks=[notice, *blocks])


def _refilled(element: Json, states: Json) -> Json:
    # Each input reports `value` or `selected_x`, and starts from `initial_value` or `initial_x`.
    initial = {
        f"initial_{key.removeprefix('selected_')}": value
        for key, value in states[element["action_id"]].items()
        if key == "value" or key.startswith("selected_")
    }
    # Slack adds the size limit to a file input that it sends back, but does not document taking it.
    left_out = {*initial, "max_file_size_bytes"}
    return {key: value for key, value in element.items() if key not in left_out} | present(**initial)
