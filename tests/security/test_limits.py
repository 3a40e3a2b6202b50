import subprocess
import sys

import pytest
from django.test import Client

from casino import settings as product_settings
from casino.web import middleware as web_middleware
from casino.web.middleware import LimitsMiddleware
from tests.accounts.tokens import api_of, browser_of

MIB = 2**20


@pytest.fixture
def clock(monkeypatch, settings):
    settings.REQUESTS_A_MINUTE = 3
    now = [1000.0]
    monkeypatch.setattr(web_middleware, "monotonic", lambda: now[0])
    return now


def test_past_the_rate_a_token_is_told_how_long_to_wait_at_no_cost(house, clock, django_assert_num_queries):
    api = api_of(house.staff["101"])
    assert [api.get("me/").status_code for _ in range(3)] == [200] * 3
    clock[0] += 45
    with django_assert_num_queries(0):
        refused = api.get("me/")
    assert (refused.status_code, refused["Retry-After"], refused.json()["code"]) == (429, "15", "throttled")
    clock[0] += 15
    assert api.get("me/").status_code == 200


def test_a_runaway_script_does_not_stop_the_screens_at_its_address(house, clock):
    screen = browser_of(house.staff["101"])
    for _ in range(50):
        screen.get("/api/v1/me/", headers={"Authorization": "Bearer runaway"})
    assert [screen.get("/account/").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert "3 a minute" in screen.get("/account/").text


def test_made_up_tokens_are_held_by_their_address_s_allowance(db, client, clock):
    def ask(number, **more):
        return client.get("/api/v1/me/", headers={"Authorization": f"Bearer {number}"}, **more).status_code

    assert [ask(number) for number in range(13)] == [401] * 12 + [429]
    assert ask(13, REMOTE_ADDR="192.0.2.7") == 401


def test_the_default_rate_has_room_for_a_hundred_screens_on_one_sign_in(house, client, clock, settings):
    settings.REQUESTS_A_MINUTE = product_settings.REQUESTS_A_MINUTE
    middleware = LimitsMiddleware(lambda request: None)
    request = client.get("/sign-in/").wsgi_request
    # The quickest page that stays open refreshes every 3 s.
    assert {middleware(request) for _ in range(100 * 20)} == {None}


@pytest.mark.parametrize(
    ("kind", "most"), [("multipart/form-data; boundary=x", 10 * MIB), ("application/json", 2 * MIB)]
)
def test_a_request_that_is_too_large_is_refused_unread(house, kind, most, django_assert_num_queries):
    def send(path, length):
        return Client().generic("POST", path, b"x", kind, CONTENT_LENGTH=str(length))

    with django_assert_num_queries(0):
        page, program = send("/audit/", most + 1), send("/api/v1/fills/", most + 1)
    assert (page.status_code, program.status_code, program.json()["code"]) == (413, 413, "too_large")
    assert f"{most // MIB} MiB" in page.text
    assert send("/api/v1/fills/", most).status_code == 401


def test_a_body_of_no_stated_length_is_refused_and_not_taken_for_an_empty_one(client):
    refused = client.generic("POST", "/api/v1/fills/", headers={"Transfer-Encoding": "chunked"})
    assert (refused.status_code, refused.json()["code"]) == (411, "length_required")


@pytest.mark.parametrize("address", ["staff/%00/", "staff/?q=a%00", "staff/?" + "a=1&" * 5000], ids=len)
def test_a_garbled_address_is_refused_in_json(client, address):
    refused = client.get(f"/api/v1/{address}")
    assert (refused.status_code, refused.json()["code"]) == (400, "invalid")


def test_a_setting_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("PITBOOK_IDLE_MINUTES", "-5")
    ran = subprocess.run([sys.executable, "-c", "import casino.settings"], capture_output=True, text=True)
    assert "PITBOOK_IDLE_MINUTES is “-5”. Give a whole number" in ran.stderr
