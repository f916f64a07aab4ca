"""`housecheck scan`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.output import hint, print_json, save_pdf, show
from cli.running import AsJson, Pdf, with_services
from graphs.services import Services
from housecheck.errors import InputError
from housecheck.knowledge.record import Kind, Market
from housecheck.people.profile import Diet, Expertise, Profile, Skin
from housecheck.photos.limits import MAX_BYTES
from housecheck.scans.request import ScanRequest
from housecheck.text import count

if TYPE_CHECKING:
    from housecheck.products.label import ProductLabel, ProductScan

LabelText = Annotated[
    list[str] | None, typer.Argument(help="The ingredient list, or a barcode. It can also be piped in.")
]
LabelFile = Annotated[Path | None, typer.Option(help="A text file that holds one label.")]
Photo = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A picture of the ingredients or the barcode.")
]
Barcode = Annotated[str | None, typer.Option(metavar="CODE", help="It is looked up in Open Food Facts.")]
ProductKind = Annotated[Literal["food", "cosmetic"] | None, typer.Option(help="If it is guessed wrongly.")]

_LARGEST_TEXT_FILE = 1_000_000


@with_services
async def scan(
    services: Services,
    text: LabelText = None,
    file: LabelFile = None,
    photo: Photo = None,
    barcode: Barcode = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON Lines or a table with text, id and allergies.")
    ] = None,
    allergy: Annotated[
        list[str] | None, typer.Option(help="An allergen, ingredient or family to avoid. Repeatable.")
    ] = None,
    diet: Annotated[Diet | None, typer.Option(case_sensitive=False)] = None,
    skin: Annotated[Skin | None, typer.Option(case_sensitive=False)] = None,
    expertise: Annotated[Expertise | None, typer.Option(case_sensitive=False)] = None,
    market: Annotated[Market | None, typer.Option(case_sensitive=False, help="Whose law applies.")] = None,
    kind: ProductKind = None,
    pdf: Pdf = None,
    as_json: AsJson = False,
) -> None:
    """Check a food or cosmetic label against allergies and the law."""
    _one_at_most(text, file, photo, barcode, batch)
    profile = Profile.typed(allergies=allergy, diet=diet, skin=skin, expertise=expertise, market=market)
    if batch:
        if pdf:
            raise InputError("--pdf is for one label, not for --batch.")
        blank = ScanRequest(text="", profile=profile, kind=Kind(kind) if kind else None)
        await _scan_batch(services, batch, blank, as_json)
        return
    from housecheck.reports.product import product_document

    label = await given_label(services, text, file, photo, barcode, kind)
    result = await services.products.scan(label, profile, on_first_answer=None if as_json else _say_verdict)
    if as_json:
        print_json(result)
    else:
        show(product_document(result))
    if pdf:
        save_pdf(product_document(result, full=True), pdf)


async def _say_verdict(first: ProductScan) -> None:
    """Before any model's SDK is loaded, which takes longer than its answer."""
    from housecheck.reports.scan import headline

    hint(f"By the rules, so far: {headline(first)}. Asking the models…")


async def given_label(
    services: Services,
    text: list[str] | None,
    file: Path | None,
    photo: Path | None,
    barcode: str | None,
    kind: str | None,
) -> ProductLabel:
    _one_at_most(text, file, photo, barcode)
    typed = " ".join(text or ()) if text or photo or barcode is not None else _read_label(file)
    return await services.products.label(
        typed, barcode=barcode, photo=_read_photo(photo) if photo else None, kind=Kind(kind) if kind else None
    )


def _one_at_most(text: list[str] | None, *options: object) -> None:
    if bool(text) + sum(option is not None for option in options) > 1:
        raise InputError("Give one of: the label's text, --file, --photo, --barcode or, to scan, --batch.")


def _read_photo(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def _read_label(file: Path | None) -> str:
    from housecheck.sheets.reading import decode

    if not file and sys.stdin.isatty():
        raise InputError('Give a label, such as: housecheck scan "wheat flour, sugar, whey" --allergy milk')
    with file.open("rb") if file else sys.stdin.buffer as stream:
        content = stream.read(_LARGEST_TEXT_FILE + 1)
    if len(content) > _LARGEST_TEXT_FILE:
        raise InputError("That is too long for one label. For a file of many labels, use --batch.")
    return decode(content)


async def _scan_batch(services: Services, path: Path, blank: ScanRequest, as_json: bool) -> None:
    from housecheck.reports.scan import headline
    from housecheck.sheets.labels import read_batch

    rows = (
        row.model_copy(update={"kind": blank.kind}) if isinstance(row, ScanRequest) else row
        for row in read_batch(path, blank.profile)
    )
    verdicts: Counter[str] = Counter()
    async for result in services.products.scan_many(rows):
        verdicts[result.verdict] += 1
        if as_json:
            print_json(result, one_line=True)
        else:
            print(f"{result.id}\t{headline(result)}")
        if result.error:
            hint(f"{result.id}: {result.error}")
    if not as_json:
        tally = ", ".join(f"{number:,} {verdict.replace('_', ' ')}" for verdict, number in verdicts.items())
        hint(f"{count(verdicts.total(), 'label')}: {tally}")
