from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from casino.house.roles import Role
from office.accounts import practice
from tests.accounts.tokens import browser_of
from tests.house import PASSWORD, PIN, build_house
from tests.pit import Pit


def sign_in(client, number, password=PASSWORD, **more):
    return client.post("/sign-in/", {"username": number, "password": password, **more})


def is_in(client):
    return client.get("/account/").status_code == 200


def test_a_password_signs_in_and_leads_back_to_the_page_that_was_asked_for(house, client):
    assert sign_in(client, "601", next="/setup/staff/").url == "/setup/staff/"
    assert is_in(client)


@pytest.mark.parametrize(
    "target", ["https://example.com/", "//example.com/", "/\\example.com", "/a\nb", "setup"]
)
def test_sign_in_never_leads_to_another_site(house, client, target):
    assert sign_in(client, "601", next=target).url == "/"


@pytest.mark.parametrize(
    ("number", "password"), [("101", PIN), ("999", PASSWORD), ("1\x0001", PASSWORD), ("101", "")]
)
def test_nothing_but_the_right_number_and_password_signs_in(house, client, number, password):
    assert sign_in(client, number, password).status_code == 400
    assert not is_in(client)


def test_a_staff_number_is_known_in_either_case(house, client):
    house.add_person("d-12", Role.DEALER)
    sign_in(client, " D-12 ")
    assert is_in(client)


def test_ten_wrong_passwords_lock_out_that_number_alone(house, client):
    for _ in range(10):
        sign_in(client, "101", "wrong")
    refused = sign_in(client, "101")
    assert (refused.status_code, is_in(client)) == (429, False)
    assert "15 minutes" in refused.text
    sign_in(client, "102")
    assert is_in(client)


@pytest.mark.both_databases
def test_the_lock_out_is_not_dodged_by_case_spaces_or_headers_and_ends_on_time(house, client):
    def minutes_pass(minutes):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))

    house.add_person("dk-12", Role.DEALER)
    for n, typed in enumerate(["dk-12", "DK-12", " Dk-12", "dK-12\t", "dk-12\u00a0"] * 2):
        headers = {"X-Forwarded-For": f"192.0.2.{n}", "User-Agent": f"Tablet {n}"}
        client.post("/sign-in/", {"username": typed, "password": "wrong"}, headers=headers)
    assert sign_in(Client(REMOTE_ADDR="192.0.2.1"), "dk-12").status_code == 302
    minutes_pass(14)
    assert sign_in(client, "Dk-12 ").status_code == 429
    minutes_pass(2)
    assert sign_in(client, "dk-12").status_code == 302


@pytest.mark.slow
def test_fifty_wrong_passwords_from_any_addresses_lock_out_that_number_everywhere(house):
    def from_address(n, password):
        return sign_in(Client(REMOTE_ADDR=f"192.0.2.{n}"), "101", password).status_code

    assert {from_address(n // 5, "wrong") for n in range(50)} == {400}
    assert from_address(99, PASSWORD) == 429


def test_a_wrong_password_leaves_no_typed_secret_in_the_lock_outs_notes(house):
    typed = {"do": "change", "password": "wrong", "new_pin": "739105", "new_pin_again": "739105"}
    assert browser_of(house.staff["101"]).post("/account/", typed).status_code == 403
    assert "739105" not in AccessAttempt.objects.get(username="101").post_data


def test_only_a_post_signs_out(house):
    client = browser_of(house.staff["101"])
    assert client.get("/sign-out/").status_code == 405
    assert is_in(client)
    client.post("/sign-out/")
    assert not is_in(client)


@pytest.mark.parametrize(("serving_demo", "is_practice"), [(False, False), (True, False), (False, True)])
@pytest.mark.slow
def test_one_tap_sign_in_does_not_exist_outside_the_demo(db, client, settings, serving_demo, is_practice):
    settings.SERVING_DEMO = serving_demo
    build_house(practice=is_practice)
    page = client.get("/sign-in/").text
    assert "Try a role" not in page
    assert practice.PASSWORD not in page
    assert client.post("/sign-in/practice/", {"role": "casino_manager"}).status_code == 404
    assert not is_in(client)


def test_the_demo_offers_every_role_with_one_tap_and_tells_its_pin(db, settings):
    settings.SERVING_DEMO = True
    pit = Pit(build_house(practice=True))
    pit.house.add_person("751", Role.COMPLIANCE)
    pit.admit_visitor()
    assert f">{practice.PIN}<" in Client().get("/sign-in/").text
    for role in Role:
        client = Client()
        client.post("/sign-in/practice/", {"role": role})
        assert role in client.get("/registers/").wsgi_request.user.staff.roles
