from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from casino.house.models import Account
from casino.house.roles import Role
from casino.records import notices
from casino.records.models import JournalEntry, SetupChange
from casino.records.operations import OperationContext
from casino.records.pins import WrongPin, check_pin
from casino.records.verification import verify
from casino.refusals import Forbidden, Invalid
from office.accounts import credentials, operations
from office.accounts.credentials import Secret
from office.setup.operations import staff as people
from tests.accounts.test_sign_in import is_in, sign_in
from tests.accounts.tokens import Api, api_of, browser_of
from tests.house import PASSWORD, PIN
from tests.pages.posting import OWN_PIN

NEW_PIN, NEW_PASSWORD = "90417263", "a quiet night in the pit"
CHOICE = {"new_pin": NEW_PIN, "new_pin_again": NEW_PIN}
BOTH = CHOICE | {"new_password": NEW_PASSWORD, "new_password_again": NEW_PASSWORD}


def signs(staff, pin):
    try:
        return bool(check_pin(staff, pin, now=timezone.now()))
    except Forbidden:
        return False


def lock(staff):
    for _ in range(5):
        with pytest.raises(WrongPin):
            check_pin(staff, "0000", now=timezone.now())


def link_for(house, number, *, by="701", now=None):
    secret = Secret()
    operations.invite(
        OperationContext(house.staff[by], now=now or timezone.now()), staff=house.staff[number], secret=secret
    )
    return f"/join/{secret.text}/"


def last_change():
    change = SetupChange.objects.latest("pk")
    return change.by_name, change.subject, change.text


def test_a_link_sets_a_pin_once_and_both_ends_are_logged(house, client):
    dealer = house.staff["304"] = people.add_staff(house.act, number="304", name="Zawadi", roles=["dealer"])
    link = link_for(house, "304", by="601")
    assert last_change()[:2] == ("Musa Shayo (601)", "Zawadi (304)")
    assert client.post(link, CHOICE).status_code == 302
    assert last_change() == (
        "Zawadi (304)",
        "Zawadi (304)",
        "Chose a PIN by a one-time link from Musa Shayo (601)",
    )
    assert signs(dealer, NEW_PIN)
    assert not Account.objects.get(staff=dealer).has_usable_password()
    assert (client.get(link).status_code, client.post(link, BOTH).status_code) == (410, 410)
    assert verify().ok


def test_a_link_dies_when_it_is_replaced_or_three_days_old(house, client):
    replaced = link_for(house, "301")
    link_for(house, "301")
    old = link_for(house, "302", now=timezone.now() - timedelta(days=3, minutes=1))
    assert [client.get(link).status_code for link in (replaced, old)] == [410, 410]


def test_a_link_cannot_add_a_password_without_changing_the_pin(house, client):
    typed = {"new_password": NEW_PASSWORD, "new_password_again": NEW_PASSWORD}
    assert client.post(link_for(house, "301"), typed).status_code == 400
    assert client.post(link_for(house, "901"), typed).status_code == 302


def test_a_dealers_link_dies_when_they_become_a_manager(house, client):
    link = link_for(house, "301", by="601")
    people.change_staff(house.act, staff=house.staff["301"], roles=[Role.CASINO_MANAGER])
    assert client.get(link).status_code == 410


@pytest.mark.parametrize(("by", "number"), [("601", "701"), ("701", "701"), ("601", "601"), ("101", "301")])
def test_nobody_resets_their_own_credentials_or_a_seniors(house, by, number):
    with pytest.raises(Forbidden):
        link_for(house, number, by=by)
    lock(house.staff[number])
    with pytest.raises(Forbidden):
        operations.free_pin(OperationContext(house.staff[by]), staff=house.staff[number])


@pytest.mark.parametrize("pin", ["123", "123456789", "1111", "1234", "98765", "12a4", "٤٨٢٦"])
def test_a_pin_is_4_to_8_digits_and_no_repeat_or_run(db, pin):
    with pytest.raises(Invalid):
        credentials.chosen(pin=pin)


@pytest.mark.parametrize("password", ["short", "password", "8302741965", "x" * 201])
def test_a_weak_password_is_refused(password):
    with pytest.raises(Invalid):
        credentials.chosen(password=password)


def test_two_typings_that_differ_save_nothing(house, client):
    assert (
        "The two do not match" in client.post(link_for(house, "301"), CHOICE | {"new_pin_again": "9041"}).text
    )
    assert signs(house.staff["301"], PIN)


def test_a_manager_frees_a_locked_pin_and_its_alert_ends(house):
    lock(house.staff["301"])
    lock(house.staff["302"])
    assert api_of(house.staff["601"]).post("setup/pin-releases", staff="301").status_code == 201
    assert last_change() == ("Musa Shayo (601)", "Faraji Said (301)", "Locked PIN freed by a manager")
    assert (signs(house.staff["301"], PIN), signs(house.staff["302"], PIN)) == (True, False)
    assert ["(302)" in alert.text for alert in notices.open_notices()] == [True]


def test_its_owner_frees_a_locked_pin_only_with_their_password(house):
    dealer = house.staff["301"]
    lock(dealer)
    client = browser_of(dealer)
    assert client.post("/account/", {"do": "free", "password": "wrong"}).status_code == 403
    assert not signs(dealer, PIN)
    client.post("/account/", {"do": "free", "password": PASSWORD})
    assert signs(dealer, PIN)
    assert "freed by its owner" in last_change()[2]


def test_a_new_password_ends_other_sign_ins_but_not_this_one(house, client):
    here, elsewhere = browser_of(house.staff["101"]), browser_of(house.staff["101"])
    here.post("/account/", BOTH | {"do": "change", "password": PASSWORD})
    assert (is_in(here), is_in(elsewhere)) == (True, False)
    assert sign_in(client, "101").status_code == 400
    assert sign_in(client, "101", NEW_PASSWORD).status_code == 302


def test_a_leavers_password_pin_token_link_and_browser_are_all_refused_and_stay_so(house, client):
    leaver = house.staff["101"]
    api, browser, link = api_of(leaver), browser_of(leaver), link_for(house, "101")

    def ways_in():
        by_password = sign_in(client, "101").status_code == 302
        by_token, by_link = api.get("me/").status_code == 200, client.get(link).status_code == 200
        return [by_password, signs(leaver, PIN), by_token, by_link, is_in(browser)]

    assert all(ways_in())
    for active in (False, True):
        people.change_staff(house.act, staff=leaver, active=active)
        assert not any(ways_in())


def test_a_token_is_shown_once_and_works_until_it_is_revoked(house):
    client = browser_of(house.staff["101"])
    typed = {"do": "token", "name": "Wall screen", "days": 30, "password": PASSWORD, "key": "1" * 32}
    made = client.post("/account/", typed)
    secret, (token,) = made.context["new_token"], made.context["tokens"]
    assert Api(secret).get("me/").json()["number"] == "101"
    again = client.post("/account/", typed)
    assert (again.context["new_token"], len(again.context["tokens"])) == ("", 1)
    assert secret not in client.get("/account/").text
    assert browser_of(house.staff["102"]).post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    client.post(f"/account/tokens/{token.pk}/revoke/", {OWN_PIN: PIN})
    assert Api(secret).get("me/").status_code == 401


def test_a_token_stops_when_its_days_are_up(house):
    staff, secret = house.staff["101"], Secret()
    act = OperationContext(staff, now=timezone.now() - timedelta(days=2))
    operations.make_token(act, owner=credentials.Owner(staff), name="Old", days=1, secret=secret)
    assert Api(secret.text).get("me/").status_code == 401


def test_the_api_gives_a_secret_in_its_first_answer_only(house):
    api = api_of(house.staff["701"])
    first, again = (api.post("account/new-tokens", "a", password=PASSWORD, name="Feed").json() for _ in "12")
    assert again == first | {"token": None}
    assert [token["name"] for token in Api(first["token"]).get("account/tokens/").json()["results"]] == [
        "Feed",
        "Tests",
    ]
    assert api_of(house.staff["102"]).post("account/token-revocations", token=first["id"]).status_code == 409
    assert [api.post("account/token-revocations", "b", token=first["id"]).status_code for _ in "12"] == [
        201,
        201,
    ]
    assert Api(first["token"]).get("me/").status_code == 401
    links = [api.post("setup/invitations", "c", staff="301").json()["link"] for _ in "12"]
    assert (api.client.get(links[0]).status_code, links[1]) == (200, None)


def test_no_secret_nor_any_digest_of_one_reaches_the_journal(house):
    api = api_of(house.staff["701"])
    token = api.post("account/new-tokens", password=PASSWORD, name="Feed").json()["token"]
    link = api.post("setup/invitations", staff="301").json()["link"].split("/")[-2]
    change = {"password": PASSWORD, "new_pin": NEW_PIN}
    assert api.post("account/credential-changes", "k", **change).status_code == 201
    # The same key with another PIN is taken for a repeat: so the fingerprint cannot hold the PIN.
    assert api.post("account/credential-changes", "k", **change | {"new_pin": "5813"}).status_code == 201
    assert signs(house.staff["701"], NEW_PIN)
    account = Account.objects.get(username="701")
    journal = " ".join(JournalEntry.objects.values_list("text", flat=True))
    for secret in (PASSWORD, NEW_PIN, token, Secret(token).digest, link, account.pin_hash, account.password):
        assert secret not in journal


def test_the_command_line_lets_a_locked_out_manager_back_in(house, client):
    for _ in range(10):
        sign_in(client, "701", "forgotten")
    call_command("invite", "701", stdout=(printed := StringIO()))
    assert last_change()[0] == "The command line"
    client.post(printed.getvalue().split()[-1], BOTH)
    assert sign_in(client, "701", NEW_PASSWORD).status_code == 302
    with pytest.raises(CommandError, match="no staff number"):
        call_command("invite", "999")


def test_a_manager_sees_and_revokes_anyone_s_token(house):
    boss, manager = house.staff["101"], house.staff["601"]
    by_page, by_api, managers = api_of(boss), api_of(boss), api_of(manager)
    second, first = [
        row["id"] for row in managers.get("setup/tokens/").json()["results"] if row["staff"] == "101"
    ]
    screen, revoke = browser_of(manager), f"/account/tokens/{first}/revoke/"
    assert revoke in screen.get(f"/setup/staff/{boss.pk}/").text
    assert browser_of(house.staff["102"]).post(revoke).status_code == 404
    assert "API token “Tests” revoked" in screen.post(revoke, {OWN_PIN: PIN}, follow=True).text
    assert (by_page.get("me/").status_code, by_api.get("me/").status_code) == (401, 200)
    managers.post("account/token-revocations", token=second)
    assert by_api.get("me/").status_code == 401


def test_freeing_a_pin_ends_the_alert_of_its_owner_alone_whatever_anybody_is_called(house):
    namesake = house.add_person("399", Role.DEALER, name="Asha (301) is away")
    for staff in (namesake, house.staff["301"]):
        lock(staff)
    operations.free_pin(OperationContext(house.staff["701"]), staff=house.staff["301"])
    assert ["(399)" in alert.text for alert in notices.open_notices()] == [True]
