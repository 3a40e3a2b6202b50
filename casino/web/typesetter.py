"""HTML to PDF/A with WeasyPrint, at a cost that grows with the text and not with its square.

It needs no Django, so that a worker starts quickly.
"""

import io
import logging
import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from PIL import Image, ImageFile

from casino.web import text_direction

Files = Sequence[tuple[str, bytes]]
# The PDF, and the code points that it shows as empty boxes.
Rendered = tuple[bytes, set[int]]

# Over 450 dots to the inch at the size of a form's text.
EMOJI_PIXELS = 64
# A line of ordinary letters holds about two for each em of its width.
LETTERS_AN_EM = 3
# Enough to see what follows a line's last letter.
LOOK_AHEAD = 8

_emoji: dict[bytes, Any] = {}


def is_usable() -> bool:
    try:
        load()
    except OSError:
        return False
    return True


def load() -> Any:
    """WeasyPrint. It takes about a second, and raises OSError without Pango."""
    import weasyprint

    _patch_weasyprint()
    return weasyprint


@cache
def _patch_weasyprint() -> None:
    from weasyprint.draw import text
    from weasyprint.layout import inline, preferred

    # Importing it tells Pillow to accept pictures that are cut short, which would let them be attached.
    ImageFile.LOAD_TRUNCATED_IMAGES = False
    # It would warn of each missing glyph in turn. The document itself says it better.
    logging.getLogger("weasyprint").addFilter(lambda line: ".notdef" not in str(line.msg))
    # It has no option for either, which is why pyproject.toml holds it to one major version.
    text.RasterImage = _once_for_each_emoji(text.RasterImage)
    inline.split_first_line = preferred.split_first_line = _a_line_at_a_time(inline.split_first_line)


def _once_for_each_emoji(raster_image: Callable[..., Any]) -> Callable[..., Any]:
    """WeasyPrint would decode and encode a colour emoji's picture each time that the text has it."""

    def picture(glyph: Image.Image, name: str, png: bytes) -> Any:
        if png not in _emoji:
            small = glyph.convert("RGBA").reduce(max(glyph.height // EMOJI_PIXELS, 1))
            _emoji[png] = raster_image(small, name, None)
        return _emoji[png]

    return picture


def _a_line_at_a_time(split_first_line: Callable[..., Any]) -> Callable[..., Any]:
    """Where it sees no space ahead, WeasyPrint would shape all the rest of a paragraph for each line."""

    def split(text: str, style: Any, context: Any, max_width: float | None, *more: Any, **named: Any) -> Any:
        if max_width is not None and math.isfinite(max_width) and style["font_size"]:
            letters = int(max(max_width, 0) / style["font_size"] * LETTERS_AN_EM) + 2 * LOOK_AHEAD
            while letters < len(text):
                line = split_first_line(text[:letters], style, context, max_width, *more, **named)
                next_line_at = line[2]
                if next_line_at is not None and next_line_at <= len(text[: letters - LOOK_AHEAD].encode()):
                    return line
                letters *= 4
        return split_first_line(text, style, context, max_width, *more, **named)

    return split


def render(html: str, enclosed: Files) -> Rendered:
    """In one thread at a time."""
    weasyprint = load()
    # The default fetcher would embed any local file or URL that a document named.
    source = weasyprint.HTML(string=html, url_fetcher=weasyprint.URLFetcher(allowed_protocols=("data",)))
    text_direction.mark(source.etree_element)
    document = source.render()
    files = [weasyprint.Attachment(file_obj=io.BytesIO(file), name=name) for name, file in enclosed]
    try:
        content = document.write_pdf(pdf_variant="pdf/a-3b", attachments=files)
    finally:
        _emoji.clear()
    return content, {point for font in document.fonts.values() for point in font.missing}
