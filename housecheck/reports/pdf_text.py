"""Text for the PDF: choosing a font for each character, and breaking lines.

Strings go to the page as they are, never through reportlab's markup, so nothing in them needs escaping.
"""

import io
import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple, cast

import pymupdf_fonts
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

from housecheck.reports.document import Line, spans

INK, MUTED, ACCENT = "#1d2733", "#5b6776", "#1f4e79"
REGULAR, BOLD = "figo", "figbo"
"""FiraGO: Latin, Greek, Cyrillic and Georgian."""
_RARER_LETTERS = "notos"
# No package offers these in a form that reportlab can embed, so they are left to the viewer's own fonts.
_VIEWER_FONTS = {"HeiseiKakuGo-W5": "shift_jis", "HYGothic-Medium": "euc_kr", "STSong-Light": "gbk"}
_WORD = re.compile(r"\n|[^ \n]+ ?| ")
_SPACES = re.compile(r"[^\S\n]+")
_SHAPED_SCRIPTS = range(0x0590, 0x0E00)  # Hebrew to Sinhala: drawn letter by letter, they would be wrong


@dataclass(frozen=True, slots=True)
class Style:
    size: float
    colour: str = INK
    bold: bool = False

    @property
    def leading(self) -> float:
        return self.size * 1.38


class Piece(NamedTuple):
    text: str
    font: str
    colour: str
    width: float


Word = list[Piece]


class Typesetter:
    """One for each document, since it notes what the embedded fonts could not show."""

    def __init__(self) -> None:
        self.substituted = self.left_to_viewer = False
        self._pieces = cache(self._measure)

    def words(self, line: Line, style: Style) -> list[Word]:
        """Each word with its trailing space. An empty word is a line break."""
        words: list[Word] = []
        for span in spans(line):
            font = BOLD if style.bold or span.style != "plain" else REGULAR
            colour = ACCENT if span.style == "code" else style.colour
            for text in _WORD.findall(_SPACES.sub(" ", unicodedata.normalize("NFC", span.text))):
                pieces = [] if text == "\n" else self._pieces(text, font, colour, style.size)
                if pieces and words and words[-1] and not words[-1][-1].text.endswith(" "):
                    words[-1] = [*words[-1], *pieces]
                elif pieces or text == "\n":
                    words.append(pieces)
        return words

    def _measure(self, text: str, font: str, colour: str, size: float) -> Word:
        if text.isascii() and text.isprintable():
            return [Piece(text, font, colour, _width(text, font) * size)]
        pieces = []
        drawn = [_drawable(character, font) for character in text]
        self.substituted |= any(len(shown) > 1 for _, shown in drawn)
        for face, group in groupby(drawn, key=lambda pair: pair[0]):
            self.left_to_viewer |= face in _VIEWER_FONTS
            if shown := "".join(shown for _, shown in group):
                pieces.append(Piece(shown, face, colour, _width(shown, face) * size))
        return pieces


def width_of(pieces: Word) -> float:
    return pieces[0].width if len(pieces) == 1 else sum(piece.width for piece in pieces)


def wrap(words: list[Word], width: float, size: float) -> list[Word]:
    """Lines no wider than `width`. A word that fits on no line is broken between letters."""
    lines: list[Word] = [[]]
    used = 0.0
    for word in words:
        if not word:
            lines.append([])
            used = 0
            continue
        whole = width_of(word)
        for part in [word] if whole <= width else _letters(word, size):
            needed = whole if part is word else width_of(part)
            if used and used + needed > width:
                lines.append([])
                used = 0
            lines[-1] += part
            used += needed
    return lines


@cache
def load_font(name: str) -> str:
    font = (
        UnicodeCIDFont(name)
        if name in _VIEWER_FONTS
        else TTFont(name, io.BytesIO(pymupdf_fonts.myfont(name)))
    )
    pdfmetrics.registerFont(font)
    return name


def _letters(word: Word, size: float) -> list[Word]:
    return [[p._replace(text=c, width=_width(c, p.font) * size)] for p in word for c in p.text]


@lru_cache(maxsize=20_000)
def _width(text: str, font: str) -> float:
    return pdfmetrics.stringWidth(text, load_font(font), 1)


@lru_cache(maxsize=20_000)
def _drawable(character: str, font: str) -> tuple[str, str]:
    """A font and the text to draw in it: the character itself, or else something that stands for it."""
    category = unicodedata.category(character)
    if category in ("Cc", "Cf") or "\ufe00" <= character <= "\ufe0f":  # these have no shape of their own
        return font, ""
    if ord(character) not in _SHAPED_SCRIPTS and ord(character) <= 0xFFFF:
        for face in (font, _RARER_LETTERS):
            if ord(character) in cast(TTFont, pdfmetrics.getFont(load_font(face))).face.charToGlyph:
                return face, character
        if unicodedata.east_asian_width(character) in "WF":
            for face, encoding in _VIEWER_FONTS.items():
                if character.encode(encoding, "ignore"):
                    return face, character
    name = unicodedata.name(character, "").lower() if category == "So" else ""
    return font, f"[{name or f'U+{ord(character):04X}'}]"
