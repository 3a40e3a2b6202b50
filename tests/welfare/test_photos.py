"""Players' photos are drawn again, kept out of the journal, and can be erased."""

from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from casino.records.verification import verify
from casino.refusals import Forbidden, Refused
from tables.players.models import Photo
from tables.players.operations import book, photos
from tests.api.caller import Caller, signed_in
from tests.pages.posting import visit
from tests.welfare.care import picture


def upload(player, content, key="k"):
    sent = {"player": player.pk, "file": SimpleUploadedFile("a.jpg", content)}
    return (
        Caller().client("201").post("/api/v1/player-photo-uploads/", sent, headers={"Idempotency-Key": key})
    )


def test_one_is_added_by_page_without_its_exif_data_and_shown_in_the_lists(care, wong):
    exif = Image.Exif()
    exif[0x010F] = "Secret camera"
    care.watch(care.exclude(wong))
    file = SimpleUploadedFile("a.jpg", picture(exif=exif))
    assert (
        "The photo is added" in visit("201", f"/players/{wong.pk}/photos/").send(file=file, kind="face").text
    )
    url = Photo.objects.get().get_absolute_url()
    answer = signed_in("401").get(url)
    assert (answer["Content-Type"], b"Secret camera" in answer.content) == ("image/jpeg", False)
    assert "no-store" in answer["Cache-Control"]
    assert all(url in visit("101", page).html for page in (wong, "/watch-list/", "/welfare/"))


@pytest.mark.parametrize(
    "content",
    [b"", b"<svg onload='x'/>", picture()[:300], picture("PDF")],
    ids=["empty", "svg", "cut short", "pdf"],
)
def test_what_is_no_photo_is_refused(wong, content):
    page = visit("201", f"/players/{wong.pk}/photos/").send(file=SimpleUploadedFile("a.jpg", content))
    assert (page.status, upload(wong, content).status_code, Photo.objects.count()) == (400, 400, 0)


@pytest.mark.both_databases
def test_a_repeat_adds_nothing_and_another_picture_is_not_taken_for_one(wong):
    answers = [upload(wong, each).status_code for each in (picture(), picture(), picture("PNG", "red"))]
    assert (answers[0], answers[1] < 300, answers[2] >= 400, Photo.objects.count()) == (201, True, True, 1)


def test_a_document_is_seen_only_by_those_who_read_identity_details(care, wong):
    with pytest.raises(Forbidden):
        care.photograph(wong, "document", by="201")
    document, api = care.photograph(wong, "document", by="101"), Caller()
    for number, sees in {"101": False, "201": False, "501": False, "401": True, "601": True}.items():
        url = document.get_absolute_url()
        assert signed_in(number).get(url).status_code == (200 if sees else 404)
        assert api.client(number).get(f"/api/v1{url}").status_code == (200 if sees else 404)
        assert len(api.rows(number, "player-photos")) == sees
        assert (url in visit(number, f"/players/{wong.pk}/photos/").html) == sees
    assert url not in visit("601", wong).html


def test_an_auditor_adds_none(wong):
    page = visit("901", f"/players/{wong.pk}/photos/").send(file=SimpleUploadedFile("a.jpg", picture()))
    assert (page.status, Photo.objects.count()) == (403, 0)


@pytest.mark.both_databases
def test_erasing_one_leaves_a_line_of_history_and_a_journal_that_verifies(pit, care, wong):
    care.photograph(twin := care.add("Red hat"))
    care.merge(twin, wong)
    others = care.photograph(care.add("Lee"))
    with pytest.raises(Refused, match="no such photo"):
        photos.erase_photo(pit.act("601"), player=wong, photo=others.pk, reason="Wrong man")
    link = next(link for link in visit("601", f"/players/{wong.pk}/photos/").links if "erase-photo" in link)
    visit("601", link).send(reason="He asked")
    assert list(Photo.objects.all()) == [others]
    assert "Photo of their face erased. He asked" in visit("601", wong).text
    assert verify().findings == []


def test_a_document_is_kept_as_long_as_the_details_and_goes_with_them(pit, care, wong):
    face, document = care.photograph(wong), care.photograph(wong, "document")
    care.identify(wong, keep_until=date(2026, 3, 20))
    with pytest.raises(Refused, match="kept until 20 March 2026"):
        photos.erase_photo(pit.act("601"), player=wong, photo=document.pk, reason="He asked")
    pit.at(21, 12)
    book.erase_identity(pit.act("601"), player=wong, reason="He asked")
    assert list(Photo.objects.all()) == [face]


def test_a_person_has_at_most_twelve(care, wong):
    for _ in range(12):
        care.photograph(wong)
    with pytest.raises(Refused, match="has 12 photos"):
        care.photograph(wong)
