"""What a file is, by its content. Its name and the type that came with it count for nothing."""

import io
import re
from dataclasses import dataclass, field

from PIL import ExifTags, Image

from casino.records.models.attachments import MAX_NAME
from casino.refusals import Invalid

PDF_TYPE = "application/pdf"
MEGABYTE = 1024 * 1024
MOST_MEGABYTES = 8
MOST_BYTES = MOST_MEGABYTES * MEGABYTE
MOST_MEGAPIXELS = 64
PREVIEW_PIXELS = 1600
# Each kind's endings, the usual one first.
ENDINGS = {
    "image/jpeg": (".jpg", ".jpeg"),
    "image/png": (".png",),
    "image/webp": (".webp",),
    PDF_TYPE: (".pdf",),
}
KINDS = "a JPEG, PNG or WebP picture, or a PDF"
_STARTS = {
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/png": re.compile(rb"\x89PNG\r\n\x1a\n"),
    "image/webp": re.compile(rb"RIFF.{4}WEBP", re.DOTALL),
    PDF_TYPE: re.compile(rb"(\xef\xbb\xbf)?\s{0,100}%PDF-[12]\.[0-9]"),
}
_ADVICE = {
    re.compile(rb".{4}ftyp(hei|hev|mif1|msf1|avif)", re.DOTALL): "a HEIC or AVIF photo. Save it as a JPEG",
    re.compile(rb".{4}ftyp|RIFF.{4}AVI |\x1aE\xdf\xa3", re.DOTALL): (
        "a video. Give its reference, and attach a still from it"
    ),
    re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"): "an office document or an archive. Save it as a PDF",
}
# What stands a picture upright, by its EXIF orientation.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class TooLarge(Invalid):
    status = 413
    code = "too_large"


@dataclass(frozen=True)
class Inspected:
    """A file that may be attached. `inspect` makes these, before the write lock is taken."""

    name: str
    media_type: str
    content: bytes = field(repr=False)
    preview: bytes | None = field(repr=False, compare=False)


def inspect(name: str, content: bytes) -> Inspected:
    name = _plain_name(name)
    if len(content) > MOST_BYTES:
        raise TooLarge(f"{name} is over {MOST_MEGABYTES} MB. Attach a smaller copy.", field="file")
    if not content:
        raise Invalid(f"{name} is empty. Save it again, and attach that.", field="file")
    media_type = next((kind for kind, start in _STARTS.items() if start.match(content)), None)
    if media_type is None:
        advice = next((text for start, text in _ADVICE.items() if start.match(content)), None)
        found = advice or f"not {KINDS}, whatever its name says. Attach one of those"
        raise Invalid(f"{name} is {found}.", field="file")
    if media_type == PDF_TYPE and not _ends_as_a_pdf(content):
        raise _damaged(name)
    preview = None if media_type == PDF_TYPE else _preview(name, content)
    return Inspected(_with_ending(name, media_type), media_type, content, preview)


def _plain_name(name: str) -> str:
    last = re.split(r"[/\\]", name)[-1]
    return "".join(letter for letter in last if letter.isprintable()).strip(" .")[-250:] or "file"


def _with_ending(name: str, media_type: str) -> str:
    """A saved copy is opened by its ending, so that has to say what it really is."""
    endings = ENDINGS[media_type]
    ending = next((name[-len(e) :] for e in endings if name.lower().endswith(e)), "")
    return name.removesuffix(ending)[: MAX_NAME - 5] + (ending or endings[0])


def _ends_as_a_pdf(content: bytes) -> bool:
    tail = content.rstrip(b"\0 \t\r\n")[-2048:]
    return b"startxref" in tail and b"%%EOF" in tail


def _damaged(name: str) -> Invalid:
    return Invalid(f"{name} is damaged or cut short. Save it again, and attach that.", field="file")


def _preview(name: str, content: bytes) -> bytes:
    too_fine = TooLarge(f"{name} is over {MOST_MEGAPIXELS} megapixels. Attach a smaller copy.", field="file")
    try:
        with Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP"]) as picture:
            if picture.width * picture.height > MOST_MEGAPIXELS * 10**6:
                raise too_fine
            return _as_jpeg(picture)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_fine from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise _damaged(name) from None


def _as_jpeg(picture: Image.Image) -> bytes:
    """Upright, on white, and without EXIF data."""
    picture.draft("RGB", (PREVIEW_PIXELS, PREVIEW_PIXELS))
    if picture.mode.startswith("I;16"):
        # Converting would clip sixteen bits to white.
        picture = picture.point(lambda level: level / 256).convert("L")
    elif picture.mode in ("1", "P"):
        # These can only be shrunk by dropping pixels, which loses fine print.
        picture = picture.convert("RGBA")
    picture.thumbnail((PREVIEW_PIXELS, PREVIEW_PIXELS))
    # Not `ImageOps.exif_transpose`, which writes the EXIF data out again and fails where it is faulty.
    turn = _TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    upright = (picture if turn is None else picture.transpose(turn)).convert("RGBA")
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    saved = io.BytesIO()
    flat.save(saved, "JPEG", quality=82)
    return saved.getvalue()
