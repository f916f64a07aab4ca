"""Block Kit's pieces, each kept within its limit.

Nothing here is mrkdwn, which has no way to escape `*` or `_`. Slack takes rich text and plain text literally,
so nobody's words can become a mention, a link or markup.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from housecheck.reports.document import Line, Span, spans
from housecheck.text import shorten

Json = dict[str, Any]

BLOCK_CHARACTERS = 2_800
MESSAGE_BLOCKS = 50
MESSAGE_CHARACTERS = 9_000
"""Slack's total is undocumented, and has been met from 11,341."""
VIEW_BLOCKS = 100
HERE = "Slack"
"""As an actor's interface."""
DIVIDER: Json = {"type": "divider"}

_FALLBACK_CHARACTERS = 300
_STYLES: dict[str, Json] = {"strong": {"style": {"bold": True}}, "code": {"style": {"code": True}}}
_CUT = "The rest does not fit here."


@dataclass(frozen=True)
class Message:
    text: str
    """Plain text, for notifications and screen readers."""
    blocks: Sequence[Json]

    @classmethod
    def of(cls, line: str) -> Message:
        return cls(line, [paragraph(line)])

    def payload(self) -> Json:
        text = shorten(self.text, _FALLBACK_CHARACTERS)
        return {
            "text": text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
            "blocks": bounded(self.blocks),
            "parse": "none",
            "mrkdwn": False,
            "unfurl_links": False,
            "unfurl_media": False,
        }


def clip(text: str, limit: int) -> str:
    """Like `shorten`, but line breaks stay."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def plain_text(text: str, limit: int = BLOCK_CHARACTERS) -> Json:
    return {"type": "plain_text", "text": clip(text, limit) or " ", "emoji": False}


def header(text: str) -> Json:
    return {"type": "header", "text": plain_text(shorten(text, 150))}


def aside(text: str) -> Json:
    return {"type": "context", "elements": [plain_text(text, 2_000)]}


def row(text: str, accessory: Json) -> Json:
    """Plain text with a button or menu beside it."""
    return {"type": "section", "text": plain_text(text), "accessory": accessory}


def entries(rows: Iterable[tuple[str, str, Json]]) -> list[Json]:
    """A list to skim. Each row is its text, its details in small print, and a button."""
    blocks = [each for text, details, beside in rows for each in (DIVIDER, row(text, beside), aside(details))]
    return blocks[1:]


def rich_line(line: Line, limit: int = BLOCK_CHARACTERS) -> Json:
    elements: list[Json] = []
    for span in spans(line):
        if span.text and limit > 0:
            elements.append({"type": "text", "text": clip(span.text, limit), **_STYLES.get(span.style, {})})
            limit -= len(span.text)
    return {"type": "rich_text_section", "elements": elements or [{"type": "text", "text": " "}]}


def rich_text(*parts: Json) -> Json:
    return {"type": "rich_text", "elements": list(parts)}


def paragraph(line: Line) -> Json:
    return rich_text(rich_line(line))


def about_channel(channel: str, text: str) -> Json:
    """A link to a channel, and then some words."""
    line = rich_line([Span(f" {text}")])
    return rich_text(line | {"elements": [{"type": "channel", "channel_id": channel}, *line["elements"]]})


def button(
    text: str,
    action: str,
    value: str = "",
    *,
    style: Literal["primary", "danger"] | None = None,
    confirm: str | None = None,
) -> Json:
    """With `confirm`, Slack asks that question before it sends the click."""
    question = confirm and {
        "title": plain_text(text, 100),
        "text": plain_text(confirm, 300),
        "confirm": plain_text(text, 30),
        "deny": plain_text("Cancel"),
    }
    optional = present(value=value, style=style, confirm=question)
    return {"type": "button", "text": plain_text(text, 75), "action_id": str(action), **optional}


def option(label: str, value: str) -> Json:
    return {"text": plain_text(shorten(label, 75)), "value": str(value)}


def menu(placeholder: str, action: str, options: Sequence[Json], chosen: str | None = None) -> Json:
    initial = next((each for each in options if each["value"] == chosen), None)
    return {
        "type": "static_select",
        "action_id": str(action),
        "placeholder": plain_text(placeholder, 150),
        "options": list(options),
        **present(initial_option=initial),
    }


def actions(*elements: Json) -> Json:
    return {"type": "actions", "elements": list(elements)}


def present(**fields: object) -> Json:
    """Slack refuses empty values, so they are left out."""
    return {name: value for name, value in fields.items() if value}


def characters(value: object) -> int:
    """How much text a payload holds."""
    if isinstance(value, dict):
        text = value.get("text")
        return len(text) if isinstance(text, str) else sum(map(characters, value.values()))
    return sum(map(characters, value)) if isinstance(value, list | tuple) else 0


def split(
    blocks: Iterable[Json], *, most: int = MESSAGE_BLOCKS, room: int = MESSAGE_CHARACTERS
) -> list[list[Json]]:
    """The blocks in order, in groups that each fit a message."""
    groups: list[list[Json]] = [[]]
    used = 0
    for block in blocks:
        size = characters(block)
        if groups[-1] and (len(groups[-1]) == most or used + size > room):
            groups.append([])
            used = 0
        groups[-1].append(block)
        used += size
    return groups


def bounded(
    blocks: Sequence[Json], *, most: int = MESSAGE_BLOCKS, room: int = MESSAGE_CHARACTERS, cut: str = _CUT
) -> list[Json]:
    """As many of the blocks as fit, and a line that says so if some did not."""
    if len(blocks) <= most and characters(blocks) <= room:
        return list(blocks)
    return [*split(blocks, most=most - 1, room=room - len(cut))[0], aside(cut)]
