"""`housecheck items`: the registry."""

from typing import Annotated, Any

import typer

from cli.output import hint, print_json, show
from cli.running import AsJson, Day, Note, group, user, with_services
from graphs.services import Services
from housecheck.errors import InputError
from housecheck.maintenance.items import Details, Item, Status
from housecheck.maintenance.vocabulary import Category
from housecheck.reports.document import Document, Paragraph
from housecheck.text import count

app = group("Report, find and update repairs.")

ItemId = Annotated[str, typer.Argument(metavar="ID", help="Such as PL-7.")]
Trade = Annotated[Category | None, typer.Option(case_sensitive=False)]
Score = Annotated[float | None, typer.Option(help="From 0 to 1; high from 0.6.")]
Repeat = Annotated[str | None, typer.Option(help='Such as "monthly" or "every 90 days after completion".')]


def _show_item(services: Services, item: Item, as_json: bool, *, in_full: bool = False) -> None:
    if as_json:
        print_json(item)
        return
    from housecheck.reports.items import item_document

    show(item_document(item, services.clock, with_playbook=in_full))


@app.command()
@with_services
async def add(
    services: Services,
    text: Annotated[list[str], typer.Argument(help="What is wrong, in your own words.")],
    category: Trade = None,
    location: str | None = None,
    urgency: Score = None,
    impact: Score = None,
    due: Day = None,
    repeat: Repeat = None,
    assignee: str | None = None,
    as_json: AsJson = False,
) -> None:
    """Report a repair or a recurring job."""
    from housecheck.maintenance.first_aid import steps_despite_failure

    stated: dict[str, Any] = {
        "category": category,
        "location": location,
        "urgency": urgency,
        "impact": impact,
    }
    details = Details.stated(
        title=" ".join(text), due=due and due.date(), repeat=repeat, assignee=assignee, **stated
    )
    with steps_despite_failure(" ".join(text), services.clock):
        report = await services.intake.add(details, user())
    _show_item(services, report, as_json, in_full=True)
    if report.emergency and not as_json:
        hint(f'If it is a false alarm: housecheck items not-emergency {report.id} --note "why"')
    if report.duplicates and not as_json:
        hint(f"If it is the same job: housecheck items merge {report.id} {report.duplicates[0].id}")


@app.command("list")
@with_services
async def list_items(
    services: Services,
    words: Annotated[list[str] | None, typer.Argument(help="Only items that hold these words.")] = None,
    category: Trade = None,
    status: Annotated[list[Status] | None, typer.Option(case_sensitive=False, help="Repeatable.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Include closed items.")] = False,
    as_json: AsJson = False,
) -> None:
    """List every item that is not done, most pressing first."""
    statuses = list(Status) if everything else status or ()
    found = await services.registry.search(statuses=statuses, category=category, words=" ".join(words or ()))
    if as_json:
        print_json(found)
        return
    from housecheck.reports.items import items_table

    nothing = Paragraph('Add one with: housecheck items add "kitchen tap dripping"')
    show(Document(count(len(found), "item"), [items_table(found) if found else nothing]))


@app.command("show")
@with_services
async def show_item(services: Services, item_id: ItemId, as_json: AsJson = False) -> None:
    """Show an item with its playbook and history."""
    _show_item(services, await services.registry.get(item_id), as_json, in_full=True)


@app.command()
@with_services
async def edit(
    services: Services,
    item_id: ItemId,
    title: str | None = None,
    description: str | None = None,
    category: Trade = None,
    location: str | None = None,
    urgency: Score = None,
    impact: Score = None,
    due: Day = None,
    repeat: Repeat = None,
    assignee: str | None = None,
    clear: Annotated[
        list[str] | None, typer.Option(help="Empty description, location, due, repeat or assignee.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Correct, assign, date or rescore an item."""
    stated: dict[str, Any] = {
        "title": title,
        "description": description,
        "category": category,
        "location": location,
    }
    details = Details.stated(
        urgency=urgency,
        impact=impact,
        due=due and due.date(),
        repeat=repeat,
        assignee=assignee,
        clear=clear or (),
        **stated,
    )
    if not details.model_fields_set:
        raise InputError("Nothing to change. See: housecheck items edit --help")
    _show_item(services, await services.registry.edit(item_id, details, user()), as_json)


@app.command()
@with_services
async def update(
    services: Services,
    item_id: ItemId,
    news: Annotated[list[str], typer.Argument(help="What has changed.")],
    as_json: AsJson = False,
) -> None:
    """Add news to an item. A deferred item that got worse comes back."""
    _show_item(services, await services.registry.add_news(item_id, " ".join(news), user()), as_json)


@app.command()
@with_services
async def not_emergency(
    services: Services, item_id: ItemId, note: Note = None, as_json: AsJson = False
) -> None:
    """Say that an emergency is a false alarm, and why. The item stays, as an ordinary repair."""
    _show_item(services, await services.registry.not_an_emergency(item_id, user(), note=note), as_json)


@app.command()
@with_services
async def start(services: Services, item_id: ItemId, as_json: AsJson = False) -> None:
    """Mark an item as in progress."""
    _show_item(services, await services.registry.start(item_id, user()), as_json)


@app.command()
@with_services
async def done(
    services: Services,
    item_id: ItemId,
    cost: Annotated[float | None, typer.Option(help="What it really cost.")] = None,
    note: Note = None,
    as_json: AsJson = False,
) -> None:
    """Mark an item as done. A recurring job gets its next date."""
    _show_item(services, await services.registry.done(item_id, user(), cost=cost, note=note), as_json)


@app.command()
@with_services
async def defer(
    services: Services, item_id: ItemId, until: Day = None, note: Note = None, as_json: AsJson = False
) -> None:
    """Put an item to sleep until a date, by default for 14 days."""
    item = await services.registry.defer(item_id, user(), until=until and until.date(), note=note)
    _show_item(services, item, as_json)


@app.command()
@with_services
async def skip(
    services: Services, item_id: ItemId, next_due: Day = None, note: Note = None, as_json: AsJson = False
) -> None:
    """Skip this occurrence of a recurring job."""
    item = await services.registry.skip(item_id, user(), next_due=next_due and next_due.date(), note=note)
    _show_item(services, item, as_json)


@app.command()
@with_services
async def decline(services: Services, item_id: ItemId, note: Note = None, as_json: AsJson = False) -> None:
    """Close an item without doing it. A recurring job stops."""
    _show_item(services, await services.registry.decline(item_id, user(), note=note), as_json)


@app.command()
@with_services
async def reopen(services: Services, item_id: ItemId, note: Note = None, as_json: AsJson = False) -> None:
    """Bring back a closed or deferred item."""
    _show_item(services, await services.registry.reopen(item_id, user(), note=note), as_json)


@app.command()
@with_services
async def merge(
    services: Services,
    duplicate: Annotated[str, typer.Argument(help="The item to close.")],
    into: Annotated[str, typer.Argument(help="The item to keep.")],
    as_json: AsJson = False,
) -> None:
    """Fold a duplicate into another item."""
    _show_item(services, await services.registry.merge(duplicate, into, user()), as_json)
