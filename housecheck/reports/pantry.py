"""The pantry in words: the shelf, legal alerts for a briefing, and personal ones for a direct message."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import batched

from housecheck.pantry.model import LegalAlert, ShelfProduct
from housecheck.reports.document import (
    Aside,
    Block,
    Bullets,
    Document,
    Heading,
    Line,
    Paragraph,
    Table,
    strong,
)
from housecheck.scans.phrases import allergen_name, listing
from housecheck.scans.result import Reason, Weight
from housecheck.text import count, shorten

_PRODUCTS_PER_NOTICE = 8
_LONGEST_LINE = 340


def shelf_document(products: Sequence[ShelfProduct]) -> Document:
    if not products:
        return Document("Pantry", [Paragraph("The shelf is empty.")])
    rows = [(str(each.id), each.name, findings_line(each)) for each in products]
    credited = dict.fromkeys(each.credit for each in products if each.credit)
    blocks: list[Block] = [Table(("Id", "Product", "Found on its label"), rows)]
    if credited:
        blocks.append(Aside(f"Some labels are {' and '.join(credited)}."))
    return Document(f"Pantry: {count(len(products), 'product')}", blocks)


def added_document(product: ShelfProduct) -> Document:
    blocks: list[Block] = [
        Paragraph(f"On the shelf as number {product.id}."),
        Paragraph(findings_line(product)),
    ]
    return Document(product.name, [*blocks, Aside(f"{product.credit}.")] if product.credit else blocks)


def findings_line(product: ShelfProduct) -> Line:
    levels = {"Contains": product.contains, "May contain": product.may_contain}
    sentences = [
        f"{verb} {listing(map(allergen_name, ids), most=20)}." for verb, ids in levels.items() if ids
    ]
    if not product.read_whole:
        sentences.append("Part of the label could not be checked.")
    return [*(strong(f"{ban} ") for ban in product.bans), " ".join(sentences) or "No allergen was found."]


def alert_blocks(alerts: Sequence[LegalAlert], *, rows: int | None = None) -> Iterator[Block]:
    """Products under the same ban share a line."""
    products: dict[str, list[str]] = defaultdict(list)
    for alert in alerts:
        products[alert.text].append(alert.product)
    lines: list[Line] = [[strong(listing(names, most=6)), f": {text}"] for text, names in products.items()]
    if lines:
        yield Heading("Pantry alerts")
        yield Bullets(lines[:rows])
    if rest := len(lines) - len(lines[:rows]):
        yield Aside(f"And {rest:,} more, which the pantry's list shows.")


def personal_notices(news: Sequence[tuple[str, Reason]]) -> Iterator[str]:
    """Plain text, in as few messages as fit, from each product's name and a reason that it clashes."""
    reasons: dict[str, list[str]] = defaultdict(list)
    for name, reason in sorted(news, key=lambda each: each[1].weight is not Weight.STOP):
        reasons[name].append(reason.text)
    lines = [shorten(f"• {name}: {' '.join(texts)}", _LONGEST_LINE) for name, texts in reasons.items()]
    for some in batched(lines, _PRODUCTS_PER_NOTICE, strict=False):
        lead = "On the pantry shelf, and a match for your profile. Only you are told."
        yield "\n".join((lead, *some))
