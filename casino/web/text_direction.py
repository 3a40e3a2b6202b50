"""Gives Arabic and Hebrew text its direction in a PDF. WeasyPrint knows `dir="rtl"`, but not `dir="auto"`."""

import re
import unicodedata
from xml.etree.ElementTree import Element

_BLOCKS = {"caption", "dd", "div", "dt", "figcaption", "h1", "h2", "h3", "li", "p", "td", "th"}
_STRONG = {"L": "ltr", "R": "rtl", "AL": "rtl"}


def mark(root: Element) -> None:
    """A paragraph runs the way of its first letter, and so does each line that was typed into it."""
    letters = set("".join(root.itertext()))
    if right_to_left := {letter for letter in letters if _of(letter) == "rtl"}:
        for block in list(root.iter()):
            text = "".join(block.itertext()) if _is_paragraph(block) else ""
            if not right_to_left.isdisjoint(text):
                # One that is made of several parts keeps them in the template's order.
                block.set("dir", "ltr" if len(block) else _of(text))
                _isolate_lines(block)


def _of(text: str) -> str:
    """Figures alone run left to right, or a minus sign would follow its number."""
    return next((_STRONG[kind] for kind in map(unicodedata.bidirectional, text) if kind in _STRONG), "ltr")


def _is_paragraph(element: Element) -> bool:
    return element.tag in _BLOCKS and not any(
        inner.tag in _BLOCKS for child in element for inner in child.iter()
    )


def _isolate_lines(element: Element) -> None:
    children, element.text = _lines(element.text), None
    for child in element:
        # A drawing's tags have a namespace, and it lays out its own text.
        if not str(child.tag).startswith("{"):
            _isolate_lines(child)
        children += [child, *_lines(child.tail)]
        child.tail = None
    element[:] = children


def _lines(text: str | None) -> list[Element]:
    pieces = []
    for line in (text or "").splitlines(keepends=True):
        for piece in _label_apart(line):
            pieces.append(Element("bdi", dir=_of(piece)))
            pieces[-1].text = piece
    return pieces


def _label_apart(line: str) -> list[str]:
    """A summary puts English before what was typed: “Irregularity: …”. That must not set its direction."""
    start = next((at for at, letter in enumerate(line) if _of(letter) == "rtl"), 0)
    if label := re.match(r".*[:.] ", line[:start]):
        ways = [_STRONG.get(unicodedata.bidirectional(letter)) for letter in line[label.end() :]]
        if ways.count("rtl") > ways.count("ltr"):
            return [label[0], line[label.end() :]]
    return [line]
