"""Pages that fill from the top.

Everything is set as a band of columns that may break between any two lines. reportlab's own tables measure
all remaining rows again on each page, and refuse a row that is taller than one.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from reportlab import rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from housecheck.reports.pdf_text import MUTED, REGULAR, Style, Typesetter, Word, load_font, width_of, wrap

LEFT = 50.0
WIDTH = A4[0] - 2 * LEFT
RULE = "#d5dbe3"
_TOP, _BOTTOM = A4[1] - 52, 62.0
_FOOTER = Style(7.5, MUTED)
_FOOTER_BASELINE = 36
KEPT_WHOLE = 200
"""A band up to this tall moves to the next page rather than break."""
_CELLS_KEPT = 2_000
_colour = cache(HexColor)


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    x: float
    lines: Sequence[Word]


@dataclass(frozen=True, slots=True)
class Band:
    columns: Sequence[Column]
    style: Style
    padding: float = 0
    fill: str | None = None
    edge: str | None = None
    """The colour of a bar down the left side."""
    ruled: bool = False

    @property
    def length(self) -> int:
        return max((len(column.lines) for column in self.columns), default=1)

    @property
    def height(self) -> float:
        return self.length * self.style.leading + 2 * self.padding

    @property
    def opening(self) -> float:
        """The room that it needs in order to begin on a page."""
        return self.height if self.height <= KEPT_WHOLE else 3 * self.style.leading + 2 * self.padding


class Pages:
    def __init__(self, title: str) -> None:
        rl_config.useA85 = 0  # re-encoding compressed pages as ASCII only makes them slower and larger
        self._output = io.BytesIO()
        # The type stubs take the font's name for a number.
        self.canvas = Canvas(self._output, A4, initialFontName=load_font(REGULAR), lang="en")  # type: ignore[arg-type]
        self.canvas.setTitle(title)
        self.canvas.setAuthor("Housecheck")
        self.canvas.setSubject("")
        self.canvas.setCreator("Housecheck")
        self.canvas.setViewerPreference("DisplayDocTitle", "true")
        self.typesetter = Typesetter()
        self.y = _TOP
        self._title = title
        # A table's cells repeat, and encoding text is most of the work.
        self._encoded = lru_cache(maxsize=_CELLS_KEPT)(self._encode_part)

    def skip(self, gap: float) -> None:
        if self.y < _TOP:
            self.y -= gap

    def require(self, height: float) -> bool:
        """Turn the page unless this much is left. Says whether it did."""
        if short := self.y - height < _BOTTOM and self.y < _TOP:
            self._turn()
        return short

    def place(self, band: Band, header: Band | None = None) -> None:
        """`header` is repeated above it on any page that it begins."""
        if self.require(band.opening) and header:
            self.place(header)
        start = 0
        while True:
            fitting = max(int((self.y - _BOTTOM - 2 * band.padding) / band.style.leading + 0.01), 1)
            end = min(start + fitting, band.length)
            self._draw(band, start, end)
            if (start := end) == band.length:
                return
            self._turn()
            if header:
                self.place(header)

    def write(self, x: float, baseline: float, lines: Sequence[Word], style: Style) -> None:
        self._stamp(x, baseline, self._encode(lines, style))

    def label(self, x: float, baseline: float, text: str, style: Style, *, align: float = 0) -> None:
        """One line. `align` is 0 for left, 0.5 for centred and 1 for right."""
        line = [piece for word in self.typesetter.words(text, style) for piece in word]
        self.write(x - align * width_of(line), baseline, [line], style)

    def box(self, x: float, bottom: float, width: float, height: float, colour: str) -> None:
        self.canvas.setFillColor(_colour(colour))
        self.canvas.rect(x, bottom, width, height, stroke=0, fill=1)

    def finish(self) -> bytes:
        total = self.canvas.getPageNumber()
        self._turn()
        title = wrap(self.typesetter.words(self._title, _FOOTER), WIDTH - 100, _FOOTER.size)[:1]
        # Each page refers to a footer that is drawn only now, when the number of pages is known.
        for number in range(1, total + 1):
            self.canvas.beginForm(f"footer{number}")
            self.box(LEFT, _FOOTER_BASELINE + 12, WIDTH, 0.5, RULE)
            self.write(LEFT, _FOOTER_BASELINE, title, _FOOTER)
            self.label(LEFT + WIDTH, _FOOTER_BASELINE, f"Page {number} of {total}", _FOOTER, align=1)
            self.canvas.endForm()
        self.canvas.save()
        return self._output.getvalue()

    def _turn(self) -> None:
        self.canvas.doForm(f"footer{self.canvas.getPageNumber()}")
        self.canvas.showPage()
        self.y = _TOP

    def _draw(self, band: Band, start: int, end: int) -> None:
        height = (end - start) * band.style.leading + 2 * band.padding
        bottom = self.y - height
        # Fills overlap a little, or viewers show a hairline between the bands of one callout.
        if band.fill:
            self.box(LEFT, bottom - 0.3, WIDTH, height + 0.3, band.fill)
        if band.edge:
            self.box(LEFT, bottom - 0.3, 3.5, height + 0.3, band.edge)
        if band.ruled:
            self.box(LEFT, bottom, WIDTH, 0.5, RULE)
        for column in band.columns:
            if start < len(column.lines):
                encoded = self._encoded(column, start, min(end, len(column.lines)), band.style)
                self._stamp(column.x, self.y - band.padding - band.style.size, encoded)
        self.y = bottom

    def _stamp(self, x: float, baseline: float, encoded: str) -> None:
        self.canvas.addLiteral(f"BT 1 0 0 1 {x:.2f} {baseline:.2f} Tm {encoded}")

    def _encode_part(self, column: Column, start: int, end: int, style: Style) -> str:
        return self._encode(column.lines[start:end], style)

    def _encode(self, lines: Sequence[Word], style: Style) -> str:
        """The PDF operators that draw these lines, less those that say where to begin."""
        text, font, colour = self.canvas.beginText(), "", ""
        for line in lines:
            run = ""
            for piece in line:
                if run and (piece.font != font or piece.colour != colour):
                    text.textOut(run)
                    run = ""
                if piece.font != font:
                    text.setFont(font := piece.font, style.size, style.leading)
                if piece.colour != colour:
                    text.setFillColor(_colour(colour := piece.colour))
                run += piece.text
            text.textLine(run)
        return text.getCode().partition(" Tm ")[2]
