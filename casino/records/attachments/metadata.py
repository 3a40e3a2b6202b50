"""A copy of a file without EXIF, XMP and the like, which say where and with what a photo was taken.

Parts are left out or copied whole, so no pixel changes: saving it again with Pillow would lose detail. Only
what draws the picture is kept, with its orientation. A file with nothing else comes back as it is.
"""

import io
import re
import struct
import zlib
from collections.abc import Iterator

from PIL import ExifTags, Image

from casino.records.attachments.files import PDF_TYPE

_EXIF = b"Exif\0\0"
# In a scan, 0xFF is followed by a zero or a restart. Anything else is a marker, perhaps after padding.
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_JPEG_START = re.compile(rb"(?<=stream)\r?\n\xff\xd8(?=\xff)")
_END_OF_IMAGE, _COMMENT = 0xD9, 0xFE
# Of the application segments, those that say how to read its colours.
_JPEG_KEPT = {0xE0: b"JFIF\0", 0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
_PNG_KEPT = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT".split()
_WEBP_KEPT = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 0x08, 0x04


def stripped(content: bytes, media_type: str) -> bytes:
    """For a file that `inspect` has accepted."""
    if media_type == PDF_TYPE:
        return _pdf(content)
    strip = {"image/jpeg": _jpeg, "image/png": _png, "image/webp": _webp}[media_type]
    return strip(content, _orientation(content))


def _orientation(content: bytes) -> bytes:
    """EXIF data that says which way is up and nothing more, or none for an upright picture."""
    with Image.open(io.BytesIO(content)) as picture:
        turn = picture.getexif().get(ExifTags.Base.Orientation, 1)
    if turn not in range(2, 9):
        return b""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = int(turn)
    return exif.tobytes().removeprefix(_EXIF)


def _jpeg_metadata(content: bytes, at: int) -> Iterator[tuple[int, int]]:
    """Where each segment of metadata starts and ends. Last, all that follows the picture."""
    while marker := _JPEG_MARKER.search(content, at):
        start, kind = marker.start(), marker[0][1]
        if kind == _END_OF_IMAGE:
            yield marker.end(), len(content)
            return
        at = marker.end() + int.from_bytes(content[start + 2 : start + 4])
        is_kept = kind in _JPEG_KEPT and content.startswith(_JPEG_KEPT[kind], start + 4)
        if (0xE0 <= kind <= 0xEF or kind == _COMMENT) and not is_kept:
            yield start, at


def _jpeg(content: bytes, exif: bytes) -> bytes:
    """A phone puts further pictures or a video after the first, each with a position of its own."""
    parts, at = [], 0
    for start, end in _jpeg_metadata(content, 2):
        parts.append(content[at:start])
        at = end
    bare = b"".join(parts) + content[at:]
    if not exif:
        return bare
    after_jfif = 4 + int.from_bytes(bare[4:6]) if bare[2:4] == b"\xff\xe0" else 2
    segment = b"\xff\xe1" + struct.pack(">H", 2 + len(_EXIF + exif)) + _EXIF + exif
    return bare[:after_jfif] + segment + bare[after_jfif:]


def _png(content: bytes, exif: bytes) -> bytes:
    parts, at, kind, is_bare = [content[:8]], 8, b"", True
    while at < len(content) and kind != b"IEND":
        kind, end = content[at + 4 : at + 8], at + 12 + int.from_bytes(content[at : at + 4])
        if kind in _PNG_KEPT:
            parts.append(content[at:end])
        at, is_bare = end, is_bare and kind in _PNG_KEPT
    if is_bare:
        return content
    if exif:
        chunk = b"eXIf" + exif
        parts.insert(2, struct.pack(">I", len(exif)) + chunk + struct.pack(">I", zlib.crc32(chunk)))
    return b"".join(parts)


def _webp(content: bytes, exif: bytes) -> bytes:
    chunks, at = bytearray(), 12
    while at < min(len(content), 8 + int.from_bytes(content[4:8], "little")):
        size = int.from_bytes(content[at + 4 : at + 8], "little")
        end = at + 8 + size + size % 2
        if content[at : at + 4] in _WEBP_KEPT:
            chunks += content[at:end]
        at = end
    if chunks.startswith(b"VP8X"):
        chunks[8] &= ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP)
        if exif:
            chunks[8] |= _WEBP_HAS_EXIF
            chunks += b"EXIF" + struct.pack("<I", len(exif)) + exif + bytes(len(exif) % 2)
    return b"RIFF" + struct.pack("<I", 4 + len(chunks)) + b"WEBP" + chunks


def _pdf(content: bytes) -> bytes:
    """A PDF carries a JPEG whole, and finds its parts by offset, so the metadata is blanked in place."""
    blanked, at = bytearray(content), 0
    while photo := _JPEG_START.search(content, at):
        end_of_stream = content.find(b"endstream", photo.end())
        at = len(content) if end_of_stream < 0 else end_of_stream
        jpeg = content[photo.end() : at].rstrip(b"\r\n")
        for start, end in _jpeg_metadata(jpeg, 0):
            # A segment keeps its marker and its length.
            first, last = start + (4 if end < len(jpeg) else 0), min(end, len(jpeg))
            blanked[photo.end() + first : photo.end() + last] = bytes(max(last - first, 0))
    return bytes(blanked)
