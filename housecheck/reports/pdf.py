"""A Document as a PDF."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean

from housecheck.reports.document import (
    Aside,
    Block,
    Bullets,
    Callout,
    Document,
    Heading,
    Line,
    Paragraph,
    PriorityChart,
    Span,
    Table,
    Tone,
)
from housecheck.reports.pdf_chart import HEIGHT, draw_chart
from housecheck.reports.pdf_pages import KEPT_WHOLE, LEFT, WIDTH, Band, Column, Pages
from housecheck.reports.pdf_text import ACCENT, MUTED, Style, Word, width_of, wrap
from housecheck.text import accept, shorten

_TITLE, _HEADING = Style(20, bold=True), Style(12, ACCENT, bold=True)
_BODY, _SMALL = Style(9.5), Style(8, MUTED)
_CELL, _HEADER = Style(8.2), Style(8.2, "#ffffff", bold=True)
_TONES: dict[Tone, tuple[str, str]] = {
    "danger": ("#fbe9e7", "#b3261e"),
    "warning": ("#fff4dc", "#8f5b00"),
    "neutral": ("#eef2f7", "#3d4b5c"),
    "good": ("#e7f4ea", "#1e6b3a"),
}
_GAP, _CELL_PADDING, _CALLOUT_INDENT = 8, 5, 14
_WIDEST_WORD = 85
_ROWS_MEASURED = 300
_SUBSTITUTED = (
    "A character that this document's fonts lack is given in square brackets, by name or Unicode number."
)
_LEFT_TO_VIEWER = "Chinese, Japanese and Korean text is shown only by a viewer that has fonts for it."
# reportlab's fonts are shared by the whole process, and embedding one moves its file position.
_RENDERING = threading.Lock()


def to_pdf(document: Document) -> bytes:
    """CPU-bound, so call it in a thread from async code."""
    with _RENDERING:
        pages = Pages(_label(document.title))
        pages.place(_text(pages, document.title, _TITLE))
        pages.box(LEFT, pages.y - 5, 46, 2.5, ACCENT)
        pages.skip(8)
        bands = [list(_bands(pages, block)) for block in document.blocks]
        rooms = list(map(_room_for, document.blocks, bands, strict=True))
        for position in reversed(range(len(rooms) - 1)):
            if isinstance(document.blocks[position], Heading):  # it stays with what follows
                rooms[position] += _GAP + rooms[position + 1]
        for block, its_bands, room in zip(document.blocks, bands, rooms, strict=True):
            _place(pages, block, its_bands, room)
        typesetter = pages.typesetter
        for note, applies in (
            (_SUBSTITUTED, typesetter.substituted),
            (_LEFT_TO_VIEWER, typesetter.left_to_viewer),
        ):
            if applies:
                pages.skip(_GAP)
                pages.place(_text(pages, note, _SMALL))
        return pages.finish()


def _place(pages: Pages, block: Block, bands: list[Band], room: float) -> None:
    pages.skip(2 * _GAP if isinstance(block, Heading) else _GAP)
    pages.require(room)
    if isinstance(block, PriorityChart) and block.points:
        draw_chart(pages, block.points)
    elif isinstance(block, Heading):
        _bookmark(pages, block.text)
        pages.place(bands[0])
        pages.y += _GAP / 2
    else:
        header = bands[0] if isinstance(block, Table) and bands[0].height < KEPT_WHOLE else None
        for band in bands:
            pages.place(band, None if band is header else header)


def _room_for(block: Block, bands: list[Band]) -> float:
    """A callout stays whole if it can; a table's header stays with its first row."""
    if isinstance(block, PriorityChart):
        return HEIGHT if block.points else 0
    if isinstance(block, Callout) and (height := sum(band.height for band in bands)) < 2 * KEPT_WHOLE:
        return height
    return sum(band.opening for band in bands[:2])


def _bands(pages: Pages, block: Block) -> Iterator[Band]:
    match block:
        case Heading(text):
            yield _text(pages, text, _HEADING)
        case Paragraph(line):
            yield _text(pages, line, _BODY)
        case Aside(line):
            yield _text(pages, line, _SMALL)
        case Bullets(lines, numbered):
            indent = 10 + 5 * len(str(len(lines))) if numbered else 11
            for number, line in enumerate(lines, 1):
                yield _listed(pages, f"{number}." if numbered else "•", line, 0, indent)
        case Callout(tone, title, lines):
            tint, ink = _TONES[tone]
            margin = Band([], Style(4))
            heading = replace(_text(pages, title, Style(11, ink, bold=True), _CALLOUT_INDENT), padding=1.5)
            steps = [_listed(pages, "•", line, _CALLOUT_INDENT, 11) for line in lines]
            yield from (replace(band, fill=tint, edge=ink) for band in (margin, heading, *steps, margin))
        case Table():
            yield from _table(pages, block)


def _text(pages: Pages, line: Line, style: Style, inset: float = 0, indent: float = 0) -> Band:
    lines = wrap(pages.typesetter.words(line, style), WIDTH - 2 * inset - indent, style.size)
    return Band([Column(LEFT + inset + indent, lines)], style)


def _listed(pages: Pages, marker: str, line: Line, inset: float, indent: float) -> Band:
    mark = Column(LEFT + inset, pages.typesetter.words(marker, _BODY))
    return Band([mark, *_text(pages, line, _BODY, inset, indent).columns], _BODY, padding=1.2)


def _table(pages: Pages, table: Table) -> Iterator[Band]:
    def words(cells: Sequence[Line], style: Style) -> list[list[Word]]:
        return [pages.typesetter.words(cell, style) for cell in cells]

    header = words(table.header, _HEADER)
    sample = table.rows[:: len(table.rows) // _ROWS_MEASURED + 1]
    widths = _widths(list(zip(header, *(words(row, _CELL) for row in sample), strict=True)))
    lefts = [LEFT + _CELL_PADDING + sum(widths[:position]) for position in range(len(widths))]

    @cache
    def column(position: int, cell: str | tuple[str | Span, ...], style: Style) -> Column:
        room = widths[position] - 2 * _CELL_PADDING
        return Column(lefts[position], wrap(pages.typesetter.words(cell, style), room, style.size))

    def columns(cells: Sequence[Line], style: Style) -> list[Column]:
        return [
            column(n, cell if isinstance(cell, str) else tuple(cell), style) for n, cell in enumerate(cells)
        ]

    yield Band(columns(table.header, _HEADER), _HEADER, padding=4, fill=ACCENT)
    for row in table.rows:
        yield Band(columns(row, _CELL), _CELL, padding=4, ruled=True)


def _widths(columns: list[tuple[list[Word], ...]]) -> list[float]:
    """Each column gets room for a word, or a short phrase; the rest goes where it saves the most lines."""
    padding = 2 * _CELL_PADDING + 4  # a little over, for longer ids in rows that were not measured
    least, most, weights = [], [], []
    for cells in columns:
        lengths = [sum(map(width_of, cell)) for cell in cells]
        longest_word = max((width_of(word) for cell in cells for word in cell), default=0)
        least.append(min(longest_word, _WIDEST_WORD) + padding)
        most.append(max(lengths) + padding)
        filled = [min(length, 3 * WIDTH) for length in lengths if length]
        weights.append(fmean(filled or [0]) ** 0.7 + 1)
    unwrapped = [max(low, min(high, _WIDEST_WORD)) for low, high in zip(least, most, strict=True)]
    widths = next((fit for fit in (most, unwrapped) if sum(fit) <= WIDTH), least)
    for _ in range(0 if widths is most else int(WIDTH - sum(widths))):
        wanting = (n for n, width in enumerate(widths) if width < most[n])
        widths[max(wanting, key=lambda n: weights[n] / widths[n])] += 1
    return [width * WIDTH / sum(widths) for width in widths]


def _bookmark(pages: Pages, text: str) -> None:
    name = f"{pages.canvas.getPageNumber()}-{pages.y}"
    pages.canvas.bookmarkHorizontalAbsolute(name, pages.y + _GAP)
    pages.canvas.addOutlineEntry(_label(text) or "Section", name)


def _label(text: str) -> str:
    """For the viewer's title bar and outline."""
    return accept(shorten(text, 200), what="title", limit=200)
