"""A casino manager keeps the recovery key, and nobody else sees it."""

import base64
import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from casino.backup import age, recovery
from casino.house.models import Account
from casino.records.models import JournalEntry, Notice, SetupChange
from office.setup.operations import house
from tests.api.caller import Caller, signed_in
from tests.backups.homes import keep_a_key
from tests.browsing import assert_accessible, sign_in_as
from tests.house import PASSWORD, PIN
from tests.pages.posting import OWN_PIN, Screen, visit
from tests.setup.test_first_start import TYPED

PAGE, SHEET, PROOF = "/setup/recovery-key/", "/setup/recovery-key/sheet/", "/setup/recovery-key/proof/"
RED = "The recovery key has not been kept"


def open_page(client, address):
    return Screen(client, client.get(address, follow=True))


def ask_for_sheet(client, pin=PIN, **more):
    sent = {"once": open_page(client, PAGE)["once"], OWN_PIN: pin, **more}
    return Screen(client, client.post(SHEET, sent, follow=True))


def groups_on(sheet):
    return re.findall("<li>([A-Z0-9]{4,6})</li>", sheet.html)


def saved_from(sheet):
    return base64.b64decode(next(link for link in sheet.links if link.startswith("data:")).split(",")[1])


def test_first_start_gives_the_sheet_and_the_key_is_kept_once_part_of_it_is_typed_back(db, client):
    sheet = Screen(client, client.post(house.issue_first_start_link(), TYPED, follow=True)).send(
        {OWN_PIN: TYPED["new_pin"]}
    )
    groups = groups_on(sheet)
    [key] = age.keys_in(saved_from(sheet))
    assert key == "AGE-SECRET-KEY-1" + "".join(groups)
    assert "pitbook restore PLACE --key" in sheet.text
    assert "no-store" in sheet.response["Cache-Control"]
    assert RED in open_page(client, "/").text
    assert "Keep the key" in open_page(client, "/setup/").text

    proof, pin = open_page(client, PROOF), {OWN_PIN: TYPED["new_pin"]}
    assert not any(group in proof.html for group in groups)
    assert "Type the two groups" in proof.send(pin).text
    wrong = proof.send(pin, group_3=groups[2], group_8=groups[6])
    assert (wrong.status, wrong["group_3"], "That is not group 8" in wrong.text) == (400, groups[2], True)
    assert proof.send({OWN_PIN: ""}, group_3=groups[2], group_8=groups[7]).status == 403
    assert not recovery.is_kept()

    done = proof.send(pin, group_3=groups[2].lower(), group_8=" ".join(groups[7]))
    assert (done.url, recovery.keys()) == ("/setup/second-copy/", [key])
    assert RED not in open_page(client, "/").text
    written = [*JournalEntry.objects.values_list("text", flat=True), str(client.session.load())]
    assert not any(group in text for text in written for group in groups[:-1])


def test_a_stored_casino_asks_the_next_casino_manager_and_holds_nobody_up(house):
    def lands_on(number, wanted="/"):
        return Client().post("/sign-in/", {"username": number, "password": PASSWORD, "next": wanted}).url

    assert lands_on("701") == f"{PAGE}?next=/"
    assert (lands_on("701", "/board/"), lands_on("601"), lands_on("101")) == ("/board/", "/", "/")
    assert RED in visit("601", "/").text
    assert "Only a casino manager" in visit("601", PAGE).text
    assert Caller().get("901", "recovery-key")["kept"] is False
    key = keep_a_key()
    assert lands_on("701") == "/"
    said = Caller().get("901", "recovery-key")
    assert (said["kept"], said["recipient"]) == (True, age.recipient_of(key))


def test_an_unattended_screen_cannot_get_the_key_even_by_sending_the_last_form_again(house):
    key, client = keep_a_key(), signed_in("701")
    form = {"once": open_page(client, PAGE)["once"], OWN_PIN: PIN}
    assert "".join(groups_on(Screen(client, client.post(SHEET, form)))) in key
    tries = [
        Screen(client, client.post(SHEET, form, follow=True)),
        open_page(client, SHEET),
        ask_for_sheet(client, ""),
        ask_for_sheet(client, "0000"),
        ask_for_sheet(client, "", replace="yes"),
    ]
    assert [(each.status, groups_on(each)) for each in tries] == [(200, [])] * 2 + [(403, [])] * 3
    [shown] = SetupChange.objects.filter(text__endswith="was shown")
    assert shown.by == house.staff["701"]
    told = Notice.objects.filter(kind="recovery_key")
    assert all(any(each.is_for(house.staff[number]) for each in told) for number in ("501", "601"))


def test_a_replacement_takes_over_only_once_its_own_file_is_given_back(house):
    old, client = keep_a_key(), signed_in("701")
    seen = saved_from(ask_for_sheet(client, replace="yes"))
    saved = saved_from(ask_for_sheet(client, replace="yes"))
    for content, why in ((old.encode(), "another key"), (seen, "another key"), (b"%PDF", "no recovery key")):
        assert why in open_page(client, PROOF).send(file=SimpleUploadedFile("key.txt", content)).text
        assert recovery.keys() == [old]
    open_page(client, PROOF).send(file=SimpleUploadedFile("key.txt", saved))
    assert [recovery.text_of(recovery.in_use())] == age.keys_in(saved)


def test_in_a_browser_the_sheet_saves_and_reloading_does_not_bring_it_back(house, page, site):
    sign_in_as(page, site, Account.objects.get(username="701"))
    page.goto("/")
    page.get_by_role("link", name="Keep the key").click()
    page.get_by_label("PIN", exact=True).fill(PIN)
    page.get_by_role("button", name="Show the sheet").click()
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save as a file").click()
    assert_accessible(page)
    assert age.keys_in(page.inner_text("#key").encode()) == age.read_keys(saving.value.path())
    page.reload()
    assert "AGE-SECRET" not in page.content()
    page.get_by_role("link", name="Prove that you have kept it").click()
    page.get_by_label("Or choose the file").set_input_files(saving.value.path())
    assert_accessible(page)
    page.get_by_label("PIN", exact=True).fill(PIN)
    page.get_by_role("button", name="The key is kept").click()
    page.get_by_text("Backups are encrypted to it").wait_for()
