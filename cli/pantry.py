"""`housecheck pantry`."""

from typing import Annotated

import typer

from cli.output import print_json, show
from cli.running import AsJson, group, with_services
from cli.scan import Barcode, LabelFile, LabelText, Photo, ProductKind, given_label
from graphs.services import Services
from housecheck.reports.document import Document, Paragraph

app = group("Keep the shared shelf. It is checked again when the law or a profile changes.")


@app.command()
@with_services
async def add(
    services: Services,
    text: LabelText = None,
    name: Annotated[str | None, typer.Option(help="What to call it. A barcode brings its own name.")] = None,
    file: LabelFile = None,
    photo: Photo = None,
    barcode: Barcode = None,
    kind: ProductKind = None,
    as_json: AsJson = False,
) -> None:
    """Put a product on the shelf."""
    from housecheck.reports.pantry import added_document

    product = await services.pantry.add(await given_label(services, text, file, photo, barcode, kind), name)
    if as_json:
        print_json(product)
    else:
        show(added_document(product))


@app.command("list")
@with_services
async def list_products(services: Services, as_json: AsJson = False) -> None:
    """Show the shelf. It gives each product's allergens and any ban that binds it today."""
    from housecheck.reports.pantry import shelf_document

    products = await services.pantry.products()
    if as_json:
        print_json(products)
    else:
        show(shelf_document(products))


@app.command()
@with_services
async def remove(
    services: Services,
    product: Annotated[list[str], typer.Argument(help="Its id or its name.")],
    as_json: AsJson = False,
) -> None:
    """Take a product off the shelf."""
    removed = await services.pantry.remove(" ".join(product))
    if as_json:
        print_json(removed)
    else:
        show(Document(removed.name, [Paragraph("It is off the shelf.")]))
