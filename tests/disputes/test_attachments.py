import hashlib
import io
import struct
import zlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import DatabaseError, connection, transaction
from PIL import Image

from casino.records import guards
from casino.records.attachments import operations
from casino.records.attachments.files import inspect
from casino.records.models import Attachment
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid, Refused
from casino.web import typesetter
from tests.api.caller import Caller, signed_in
from tests.disputes.desk import letter, picture

MB = 1024 * 1024


def claiming(width, height):
    """A small PNG whose header claims this size."""
    whole = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + whole[24:29]
    return whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]


@pytest.mark.parametrize(
    ("name", "content", "kept_as", "media_type"),
    [
        ("IMG_1.JPEG", picture("JPEG"), "IMG_1.JPEG", "image/jpeg"),
        ("print.jpg", picture("JPEG", mode="CMYK", colour=0), "print.jpg", "image/jpeg"),
        (
            "3d.jpg",
            picture("MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))]),
            "3d.jpg",
            "image/jpeg",
        ),
        ("C:\\Users\\pit\\still.png", picture(mode="P"), "still.png", "image/png"),
        ("still", picture("WEBP"), "still.webp", "image/webp"),
        ("page.html", picture() + b"<script>1</script>", "page.html.png", "image/png"),
        ("letter.png", letter() + b"\0" * 4000, "letter.png.pdf", "application/pdf"),
        ("a\u202e\r\n" + "é" * 200 + ".pdf", letter(), "a" + "é" * 114 + ".pdf", "application/pdf"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_file_is_known_by_its_content(name, content, kept_as, media_type):
    found = inspect(name, content)
    assert (found.name, found.media_type, found.content) == (kept_as, media_type, content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"<html><script>1</script>%PDF-1.4", "not a JPEG, PNG or WebP picture, or a PDF"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a JPEG"),
        (b"\0\0\0\x18ftypheic", "Save it as a JPEG"),
        (b"\0\0\0\x18ftypmp42", "a video"),
        (b"PK\x03\x04", "Save it as a PDF"),
        (picture("JPEG", size=(400, 400))[:-900], "cut short"),
        (picture()[:60], "cut short"),
        (letter()[:-40], "cut short"),
        (claiming(9000, 9000), "over 64 megapixels"),
        (claiming(60_000, 60_000), "over 64 megapixels"),
        (letter().ljust(8 * MB + 1), "over 8 MB"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_anything_else_is_refused_with_its_cause(content, message):
    typesetter.load()  # WeasyPrint changes what Pillow accepts.
    with pytest.raises(Invalid, match=f"photo.jpg is .*{message.removeprefix('is ')}"):
        inspect("photo.jpg", content)


def test_a_preview_is_upright_small_and_true():
    def preview(content):
        return Image.open(io.BytesIO(inspect("x", content).preview))

    exif = Image.Exif()
    exif[0x0112] = 6
    turned = preview(picture("JPEG", size=(4000, 3000), exif=exif))
    assert (turned.size, dict(turned.getexif())) == ((1200, 1600), {})
    assert preview(picture(mode="RGBA", colour=(0, 0, 0, 0))).getpixel((5, 5)) == (255, 255, 255)
    assert preview(picture(mode="I;16", colour=32768)).getpixel((5, 5)) == (128, 128, 128)


def test_a_record_carries_so_much_and_no_more(pit, desk, monkeypatch):
    dispute = desk.open()
    desk.attach(dispute)
    with pytest.raises(Refused, match=r"already carries that file, as layout\.png"):
        desk.attach(dispute, name="again.png")
    for width in range(1, 20):
        desk.attach(dispute, picture(size=(width, 1)))
    with pytest.raises(Refused, match="20 files"):
        desk.attach(dispute, letter())
    monkeypatch.setattr(operations, "MOST_MEGABYTES_IN_ALL", 8)
    desk.attach(other := desk.open(), letter().ljust(8 * MB))
    with pytest.raises(Invalid, match="would pass 8 MB"):
        desk.attach(other)
    with pytest.raises(Refused, match="not a form that carries files"):
        desk.attach(pit.click("AR1", 100))


@pytest.mark.both_databases
def test_verification_names_an_altered_file(desk):
    desk.attach(desk.open(), name="camera-4.png")
    assert verify().findings == []
    with pytest.raises(DatabaseError, match=guards.REFUSAL), transaction.atomic():
        Attachment.objects.update(content=b"")
    connection.check_constraints()
    with guards.lifted():
        Attachment.objects.update(content=picture(colour="red"))
    assert verify().findings == ["Dispute 1, attachment camera-4.png: altered (content)."]


@pytest.mark.both_databases
def test_it_is_never_served_as_a_page(desk):
    sent = picture() + b"<script>1</script>"
    attachment, client = desk.attach(desk.open(), sent, name='x".html'), signed_in("101")
    for url in (attachment.get_absolute_url(), f"/api/v1/attachments/{attachment.pk}/file/"):
        got = client.get(url, headers={"Accept": "text/html"})
        assert (got.content, got["Content-Type"], got["X-Content-Type-Options"]) == (
            sent,
            "image/png",
            "nosniff",
        )
        assert got["Content-Disposition"] == 'attachment; filename="x\\".html.png"'
        assert "sandbox" in got["Content-Security-Policy"]
    shown = client.get(f"/attachments/{attachment.pk}/preview/file/")
    assert (shown["Content-Type"], b"<script>" in shown.content) == ("image/jpeg", False)


def test_a_file_is_as_private_as_its_record_and_more_so_once_withdrawn(pit, desk):
    dispute, caller = desk.open(), Caller()
    attachment = desk.attach(dispute)
    with pytest.raises(Forbidden):
        desk.attach(dispute, letter(), by="401")
    assert caller.rows("401", "attachments") == []
    answer = caller.post("101", "attachment-withdrawals", attachment=attachment.pk, reason="Another table")
    assert answer["withdrawal"]["reason"] == "Another table"
    caller.post("101", "attachment-withdrawals", 409, attachment=attachment.pk, reason="Twice")
    opened = [signed_in(number).get(attachment.get_absolute_url()).status_code for number in ("101", "501")]
    assert opened == [403, 200]
    assert verify().findings == []


def test_the_api_takes_a_file_once_under_its_key(desk):
    def upload(content):
        body = {"record": dispute.pk, "file": SimpleUploadedFile("letter.pdf", content, "text/html")}
        return client.post("/api/v1/attachment-uploads/", body, headers={"Idempotency-Key": "k"})

    dispute, client = desk.open(), Caller().client("501")
    assert upload(b"MZ").json()["errors"].keys() == {"file"}
    assert upload(letter().ljust(8 * MB + 1)).status_code == 413
    first, again = upload(letter()).json(), upload(letter()).json()
    assert (first["id"], first["media_type"]) == (again["id"], "application/pdf")
    assert (first["sha256"], first["withdrawal"]) == (hashlib.sha256(letter()).hexdigest(), None)


def test_the_page_keeps_the_caption_when_it_refuses_a_file(desk):
    url, client = f"/records/{desk.open().pk}/files/", signed_in("201")
    refused = client.post(url, {"caption": "The <b>layout", "file": SimpleUploadedFile("a.png", b"text")})
    assert refused.status_code == 400
    assert "a.png is not a JPEG" in refused.text
    assert 'value="The &lt;b&gt;layout"' in refused.text
    assert "Choose a photo or a PDF" in client.post(url, {"file": ""}).text


def test_a_sideways_photo_with_a_faulty_camera_note_is_turned_upright():
    # Orientation 6, and a resolution that is written as text.
    tags = struct.pack(">HHIHH", 0x0112, 3, 1, 6, 0) + struct.pack(">HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0MM\0*" + struct.pack(">IH", 8, 2) + tags + bytes(4)
    preview = inspect("photo.jpg", picture("JPEG", exif=exif, dpi=(72, 72))).preview
    assert Image.open(io.BytesIO(preview)).size == (48, 64)
