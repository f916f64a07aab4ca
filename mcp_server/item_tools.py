"""Tools for the registry."""

import base64
from datetime import date
from typing import Annotated, Literal

from mcp.server.elicitation import ElicitationResult
from mcp.server.mcpserver import Elicit, Resolve
from pydantic import BaseModel, Field

from graphs.services import Services
from housecheck.errors import InputError
from housecheck.maintenance.first_aid import steps_despite_failure
from housecheck.maintenance.items import Details, Item, ItemWithHistory, Report, Status
from housecheck.maintenance.transfer.entry import ImportResult
from housecheck.maintenance.vocabulary import Category
from housecheck.text import shorten
from mcp_server.base import Call, Limit, Offset, Server, assistant, reads, writes
from mcp_server.confirming import Confirmation, NotAsked, can_ask, confirmed_actor
from mcp_server.views import MOST_WHOLE_ROWS, ItemLine, ItemPage, fit, next_offset

ItemId = Annotated[str, Field(description="Such as PL-7. list_items gives the ids.")]
Score = Annotated[float | None, Field(description="0 to 1, high from 0.6. Only if the person gave it.")]
Repeat = Annotated[str | None, Field(description='Such as "monthly" or "every 90 days after completion".')]


_MOST_LISTED = 20
_LONGEST_DESCRIPTION = 4_000
_LONGEST_NOTE = 300


class Imported(BaseModel):
    summary: str
    added: int
    already_present: int
    columns: dict[str, str]
    emergencies: list[str] = Field(description="Ids to look at now, with get_item.")
    notes: list[str]


def register(server: Server, services: Services) -> None:
    _register_reading(server, services)
    _register_adding(server, services)
    _register_changing(server, services)


def _register_reading(server: Server, services: Services) -> None:
    @server.tool(annotations=reads())
    async def list_items(
        words: Annotated[str, Field(max_length=200, description="Only items that hold these words.")] = "",
        category: Category | None = None,
        status: Annotated[list[Status] | None, Field(description="By default, all but done.")] = None,
        offset: Offset = 0,
        limit: Limit = None,
    ) -> ItemPage:
        """The building's repairs, most pressing first."""
        found = await services.registry.search(statuses=status or (), category=category, words=words)
        lines = ItemLine.of_each(found[offset : offset + (limit or MOST_WHOLE_ROWS)])
        lines = lines if limit else fit(lines, len(found))
        return ItemPage(
            items=lines, total=len(found), next_offset=next_offset(offset, len(lines), len(found))
        )

    @server.tool(annotations=reads())
    async def get_item(item_id: ItemId) -> ItemWithHistory:
        """One item, with safety steps if it is an emergency, and its latest history."""
        item = await services.registry.get(item_id)
        item.history = item.history[-_MOST_LISTED:]
        for event in item.history:
            event.note = event.note and shorten(event.note, _LONGEST_NOTE)
        return _abridged(item)


def _register_adding(server: Server, services: Services) -> None:
    @server.tool(annotations=writes(outside=services.models.enabled))
    async def add_item(
        call: Call,
        text: Annotated[str, Field(description="What is wrong, in the person's own words.")],
        location: str | None = None,
        category: Category | None = None,
        urgency: Score = None,
        impact: Score = None,
        due: date | None = None,
        repeat: Repeat = None,
        assignee: str | None = None,
    ) -> Report:
        """Report a repair or a recurring job. If `emergency` is true, give the person `hazard.steps` at once.

        If `duplicates` lists the same job, offer to merge them with move_item.
        """
        details = Details.stated(
            title=text,
            location=location,
            category=category,
            urgency=urgency,
            impact=impact,
            due=due,
            repeat=repeat,
            assignee=assignee,
        )
        with steps_despite_failure(text, services.clock):
            report = await services.intake.add(details, assistant(call))
        for other in (*report.duplicates, *report.past_repairs):
            _abridged(other)
            other.description, other.extra = shorten(other.description, _LONGEST_NOTE), {}
        return _abridged(report)

    @server.tool(annotations=writes(idempotent=True))
    async def import_items(
        call: Call,
        content: Annotated[str, Field(description="The file's text; for .xlsx, its bytes in base64.")],
        file_name: Annotated[str, Field(description="For the items' history.")] = "pasted text",
        dry_run: bool = False,
        columns: Annotated[
            dict[str, str] | None,
            Field(
                description='What columns or values mean: {"Snag": "title", "Waiting on parts": "on hold"}.'
            ),
        ] = None,
        date_order: Literal["dmy", "mdy"] | None = None,
    ) -> Imported:
        """Add many items from CSV, TSV, JSON or XLSX: every row or none. A list of titles alone will do."""
        try:
            # Every workbook starts with the same bytes, and so with the same base64.
            is_workbook = file_name.lower().endswith(".xlsx") or content.startswith("UEsDB")
            data = base64.b64decode(content) if is_workbook else content.encode()
        except ValueError:
            raise InputError("Give the file as Unicode text, or an .xlsx file in base64.") from None
        return _imported(
            await services.transfer.import_file(
                file_name, data, assistant(call), dry_run=dry_run, columns=columns, date_order=date_order
            )
        )

    @server.tool(annotations=writes(idempotent=True))
    async def add_starter_set(
        call: Call, place: Literal["home", "office"], southern: bool = False
    ) -> Imported:
        """Add the usual seasonal recurring jobs. `southern` is for the southern hemisphere's seasons."""
        return _imported(await services.samples.add_starter_set(place, assistant(call), southern=southern))


def _register_changing(server: Server, services: Services) -> None:
    @server.tool(annotations=writes(destructive=True, idempotent=True))
    async def edit_item(
        call: Call,
        item_id: ItemId,
        title: str | None = None,
        description: str | None = None,
        location: str | None = None,
        category: Category | None = None,
        urgency: Score = None,
        impact: Score = None,
        due: date | None = None,
        repeat: Repeat = None,
        assignee: str | None = None,
        clear: list[Literal["description", "location", "due", "repeat", "assignee"]] | None = None,
    ) -> Item:
        """Correct, assign, date or rescore an item. What is left out stays as it is."""
        details = Details.stated(
            title=title,
            description=description,
            location=location,
            category=category,
            urgency=urgency,
            impact=impact,
            due=due,
            repeat=repeat,
            assignee=assignee,
            clear=clear or (),
        )
        return _abridged(await services.registry.edit(item_id, details, assistant(call)))

    async def confirm(
        call: Call, item_id: str, step: str, note: str | None
    ) -> Confirmation | Elicit[Confirmation]:
        if step != "not_emergency" or not can_ask(call):
            return NotAsked()
        item = await services.registry.get(item_id)
        return Elicit(
            f"Record that {item.id} {item.title} is not an emergency?\nReason: {note}", Confirmation
        )

    @server.tool(annotations=writes(destructive=True))
    async def move_item(
        call: Call,
        confirmation: Annotated[ElicitationResult[Confirmation], Resolve(confirm)],
        item_id: ItemId,
        step: Literal[
            "start", "done", "defer", "skip", "decline", "reopen", "merge", "news", "not_emergency"
        ],
        note: Annotated[str | None, Field(description="A reason; for `news`, what has changed.")] = None,
        until: Annotated[
            date | None, Field(description="For `defer`; for `skip`, the next due date.")
        ] = None,
        cost: Annotated[float | None, Field(description="For `done`: what it really cost.")] = None,
        into: Annotated[str | None, Field(description="For `merge`: the item to keep.")] = None,
    ) -> Item:
        """Move an item along its life, as the person asks. `skip` is for recurring jobs.

        `not_emergency` ends a false alarm. Use it only if the person says so, with their reason as `note`.
        """
        registry, actor = services.registry, confirmed_actor(call, confirmation)
        if step == "merge" and not into:
            raise InputError("Say which item to keep, in `into`.")
        steps = {
            "start": lambda: registry.start(item_id, actor, note=note),
            "done": lambda: registry.done(item_id, actor, cost=cost, note=note),
            "defer": lambda: registry.defer(item_id, actor, until=until, note=note),
            "skip": lambda: registry.skip(item_id, actor, next_due=until, note=note),
            "decline": lambda: registry.decline(item_id, actor, note=note),
            "reopen": lambda: registry.reopen(item_id, actor, note=note),
            "merge": lambda: registry.merge(item_id, into or "", actor, note=note),
            "news": lambda: registry.add_news(item_id, note or "", actor),
            "not_emergency": lambda: registry.not_an_emergency(item_id, actor, note=note),
        }
        return _abridged(await steps[step]())


def _abridged[Kind: Item](item: Kind) -> Kind:
    if len(item.description) > _LONGEST_DESCRIPTION:
        item.description = shorten(item.description, _LONGEST_DESCRIPTION)
    item.false_alarm = item.false_alarm and shorten(item.false_alarm, _LONGEST_NOTE)
    item.extra = {
        name: shorten(text, _LONGEST_NOTE) for name, text in list(item.extra.items())[:_MOST_LISTED]
    }
    return item


def _imported(result: ImportResult) -> Imported:
    if result.problems:
        raise InputError("\n".join([result.summary, *map(str, result.problems[:_MOST_LISTED])]))
    emergencies = [found.id for found in result.emergencies[:_MOST_LISTED]]
    return Imported.model_validate(vars(result) | {"summary": result.summary, "emergencies": emergencies})
