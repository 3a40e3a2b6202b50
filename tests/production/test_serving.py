"""Gunicorn: starting, refusing to start, and standing behind a proxy."""

import re
from ipaddress import ip_network

import pytest

from casino.wsgi import behind_proxy
from tests.commands.homes import home_with
from tests.commands.running import PATIENCE_S
from tests.house import PASSWORD
from tests.migrated import migrated_sqlite
from tests.production.parts import GUNICORN, Casino

pytestmark = pytest.mark.slow

BEHIND_TLS = {"PITBOOK_TLS_PROXY": "127.0.0.1", "PITBOOK_ALLOWED_HOSTS": "pit.example"}


def refusal(casino, **more):
    with casino.running(GUNICORN, PITBOOK_BIND="127.0.0.1:0", **more) as server:
        assert server.process.wait(PATIENCE_S) == 2
    [line] = server.lines
    return line["message"]


def test_it_refuses_a_database_that_is_not_migrated(tmp_path):
    assert "pitbook manage migrate" in refusal(Casino(tmp_path / "home"))


def test_it_refuses_a_database_with_a_guard_switched_off(on_postgres):
    on_postgres.sql("ALTER TABLE record DISABLE TRIGGER guard_record_update")
    assert "guard_record_update" in refusal(on_postgres)


@pytest.mark.parametrize(
    "mistake",
    [
        {"PITBOOK_PIN_PEPPER": "", "DATABASE_URL": "postgres://pitbook@%2Fnowhere/pitbook"},
        {"PITBOOK_WORKERS": "many"},
        {"PITBOOK_TLS_PROXY": "yes"},
        {"PITBOOK_IDLE_MINUTES": "soon"},
    ],
    ids=lambda mistake: next(iter(mistake)),
)
def test_it_names_a_setting_that_is_wrong(tmp_path, mistake):
    assert next(iter(mistake)) in refusal(Casino(tmp_path / "home"), **mistake)


def test_neither_gunicorn_nor_a_worker_starts_with_another_pepper(on_postgres, broker):
    another = {"PITBOOK_PIN_PEPPER": "another machine's"}
    assert "PITBOOK_PIN_PEPPER is not this casino's" in refusal(on_postgres, **another)
    with on_postgres.worker(broker, **another) as worker:
        assert worker.process.wait(PATIENCE_S) == 2
    assert "pitbook new-pepper" in worker.log


def test_it_says_if_the_role_is_the_owner(on_postgres):
    with on_postgres.gunicorn(role="owner") as server:
        assert "can drop the guard triggers" in server.log


def test_the_first_manager_gets_a_link_from_a_command_and_not_from_the_log(tmp_path):
    casino = Casino(home_with(migrated_sqlite(), tmp_path / "home"))
    with casino.gunicorn() as server:
        link = casino.pitbook("manage", "first_start").split()[-1]
        page = server.ask(link)
        assets = re.findall(r'"(/static/[^"]+)"', page.text)
        assert (page.status, {server.ask(asset).status for asset in assets}) == (200, {200})
    assert ("pitbook manage first_start" in server.log, "first-start/" in server.log) == (True, False)


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    check = ["manage", "check", "--deploy", "--fail-level", "WARNING"]
    assert "no issues" in Casino(tmp_path / "home").pitbook(*check, **BEHIND_TLS)


def test_behind_a_proxy_all_is_https_and_the_lock_out_sees_the_tablet(on_sqlite):
    plain = {"Host": "pit.example", "X_Forwarded_For": "192.0.2.66, 192.0.2.7"}
    secure = plain | {"X_Forwarded_Proto": "https", "Origin": "https://pit.example"}
    with on_sqlite.gunicorn(**BEHIND_TLS) as server:
        assert server.ask("/sign-in/", **plain).headers["Location"] == "https://pit.example/sign-in/"
        assert server.ask("/healthz").status == 200

        server.submit("/sign-in/", {"username": "102", "password": "wrong"}, **secure)
        assert on_sqlite.sql("SELECT ip_address FROM axes_accessattempt") == [("192.0.2.7",)]

        signed_in = server.submit("/sign-in/", {"username": "101", "password": PASSWORD}, **secure)
        cookies = {
            line.partition("=")[0]: "Secure" in line for line in signed_in.headers.get_all("Set-Cookie")
        }
        assert (cookies["sessionid"], cookies["csrftoken"]) == (True, True)
        assert "max-age=31536000" in signed_in.headers["Strict-Transport-Security"]


@pytest.mark.parametrize(
    ("peer", "header", "client", "scheme"),
    [
        ("10.0.5.2", "192.0.2.7", "192.0.2.7", "https"),
        ("::ffff:10.0.5.2", "2001:db8::7", "2001:db8::7", "https"),
        ("10.0.5.2", "192.0.2.66, 192.0.2.7, 10.0.5.3", "192.0.2.7", "https"),
        ("10.0.5.2", "192.0.2.66, nonsense", "10.0.5.2", "https"),
        ("10.0.5.2", "", "10.0.5.2", "https"),
        ("192.0.2.7", "192.0.2.66", "192.0.2.7", "http"),
        ("", "192.0.2.66", "", "http"),
    ],
)
def test_only_a_trusted_proxy_is_believed(settings, peer, header, client, scheme):
    settings.TLS_PROXIES = [ip_network("10.0.5.0/24")]
    sent = {"REMOTE_ADDR": peer, "HTTP_X_FORWARDED_FOR": header, "HTTP_X_FORWARDED_PROTO": "https"}
    seen = behind_proxy(lambda environ, _: environ)(sent | {"wsgi.url_scheme": "http"}, None)
    assert seen == {"REMOTE_ADDR": client, "wsgi.url_scheme": scheme}
