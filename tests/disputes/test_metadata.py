"""Where a photo was taken stays in the house. The evidence itself stays as it was sent."""

import hashlib
import io

import pytest
from PIL import ExifTags, Image, PngImagePlugin
from pypdf import PdfReader

from casino.records.attachments.metadata import stripped
from casino.records.verification import verify
from tests.api.caller import Caller, signed_in
from tests.disputes.desk import picture

XMP = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><exif:GPSLatitude>Oysterbay</exif:GPSLatitude></x:xmpmeta>'


def photo(kind="JPEG", **options):
    """Taken on its side, and saying where in each way that its kind can."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Oysterbay phones"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update(
        {ExifTags.GPS.GPSLatitude: (6.0, 46.0, 12.0), ExifTags.GPS.GPSMapDatum: "Oysterbay"}
    )
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP)
    saved, pixels = io.BytesIO(), Image.effect_mandelbrot((64, 48), (-2, -1, 1, 1), 50).convert("RGB")
    pixels.save(saved, kind, exif=exif, xmp=XMP, comment=b"Oysterbay", pnginfo=text, **options)
    assert saved.getvalue().count(b"Oysterbay") >= 2
    return saved.getvalue()


def opened(content):
    with Image.open(io.BytesIO(content)) as image:
        return image.tobytes(), dict(image.getexif())


@pytest.mark.parametrize(
    ("content", "media_type"),
    [
        (photo(), "image/jpeg"),
        (photo(progressive=True, restart_marker_blocks=2), "image/jpeg"),
        (photo() + photo(), "image/jpeg"),
        (photo("MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))]), "image/jpeg"),
        (photo("PNG") + b"Oysterbay", "image/png"),
        (photo("WEBP") + b"Oysterbay", "image/webp"),
    ],
    ids=["jpeg", "progressive", "a second picture after it", "mpo", "png", "webp"],
)
def test_a_copy_has_the_same_pixels_and_orientation_and_nothing_else(content, media_type):
    copy = stripped(content, media_type)
    assert b"Oysterbay" not in copy
    assert opened(copy) == (opened(content)[0], {ExifTags.Base.Orientation: 6})


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_picture_with_no_metadata_is_copied_byte_for_byte(kind):
    assert stripped(picture(kind), f"image/{kind.lower()}") == picture(kind)


@pytest.mark.slow
def test_gps_is_in_no_pdf_and_no_download_and_the_evidence_still_verifies(desk):
    scan = io.BytesIO()
    Image.new("RGB", (64, 48)).save(scan, "PDF", comment=b"Oysterbay")
    assert b"Oysterbay" in scan.getvalue()
    dispute, browser = desk.open(), signed_in("601")
    taken = desk.attach(dispute, photo(), name="table.jpg")
    desk.attach(dispute, scan.getvalue(), name="scan.pdf")

    for address in (f"/disputes/{dispute.pk}/pdf/", f"/records/{dispute.pk}/pdf/"):
        content = browser.get(address).content
        reader = PdfReader(io.BytesIO(content))
        enclosed, letter = (file.content for file in reader.attachment_list)
        assert b"Oysterbay" not in content + enclosed + letter
        assert opened(enclosed) == (opened(photo())[0], {ExifTags.Base.Orientation: 6})
        assert PdfReader(io.BytesIO(letter)).pages[0].images[0].image.size == (64, 48)
        assert [image.image.size for page in reader.pages for image in page.images] == [(48, 64)]
    assert browser.get(taken.get_absolute_url()).content == enclosed

    original = Caller().client("601").get(f"/api/v1/attachments/{taken.pk}/file/").content
    assert (original, hashlib.sha256(original).hexdigest()) == (photo(), taken.sha256)
    assert verify().findings == []
