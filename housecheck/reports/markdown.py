"""A Document as Markdown."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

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
    spans,
)

# A bracket is markup only as the end of a link's text, so "[Synthesized by …]" stays as written.
_MARKUP = re.compile(r"[\\`*_<>|~]|\](?=[(\[:])|&(?=#?\w+;)")
_SPACING = re.compile(r"\s{2,}|[^\S ]")
_BLOCK_START = re.compile(r"^\s*(\d*)((?<=\d)[.)](?=\s)|(?<!\d)[#+-])")


def to_markdown(document: Document) -> str:
    parts = [f"# {_line(document.title)}", *map(_block, document.blocks)]
    return "\n\n".join(part for part in parts if part)


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_line(text)}"
        case Paragraph(line) | Aside(line):
            return _line(line)
        case Bullets(lines, numbered):
            return "\n".join(f"{f'{n}.' if numbered else '-'} {_line(x)}" for n, x in enumerate(lines, 1))
        case Callout(_, title, lines):
            heading = _line([Span(span.text) if span.style == "strong" else span for span in spans(title)])
            return "\n".join([f"> **{heading}**", *(f"> - {_line(line)}" for line in lines)])
        case Table(header, rows):
            return _table(header, rows)
        case PriorityChart():
            return ""


def _table(header: Sequence[str], rows: Iterable[Sequence[Line]]) -> str:
    repeated = cache(_line)  # most cells of a long table come again and again

    def row(cells: Sequence[Line]) -> str:
        return (
            f"| {' | '.join([repeated(cell) if isinstance(cell, str) else _line(cell) for cell in cells])} |"
        )

    return "\n".join([row(header), "|" + " --- |" * len(header), *map(row, rows)])


def _line(line: Line) -> str:
    text = "".join(map(_span, spans(line)))
    start = _BLOCK_START.match(text)
    return f"{start[1]}\\{text[start.end(1) :]}" if start else text


def _span(span: Span) -> str:
    text = _SPACING.sub(" ", span.text)
    escaped = _MARKUP.sub(lambda mark: f"\\{mark[0]}", text)
    if span.style == "code" and escaped == text:
        return f"`{text}`"
    if span.style == "plain" or not escaped.strip():
        return escaped
    return escaped.replace(escaped.strip(), f"**{escaped.strip()}**", 1)
