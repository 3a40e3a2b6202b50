import re
import signal
import socket

import pytest

from tests.commands.running import NO_WORKER, refusal, serving, sql

pytestmark = pytest.mark.slow


def test_an_empty_home_is_migrated_and_leads_to_set_up_by_the_printed_link_alone(tmp_path):
    with serving("serve", tmp_path / "new") as server:
        link = re.search(rf"  http://127\.0\.0\.1:{server.port}(/\S+)", server.printed)[1]
        assert server.get("/healthz")[0] == 200
        status, page = server.get(link)
        assert (status, 'type="password"' in page) == (200, True)
        assert 'name="time_zone"' not in server.get(link.rstrip("/")[:-4] + "0000/")[1]
        assert server.get(re.search(r'href="(/static/[^"]+\.css)', page)[1])[0] == 200
        assert server.stop() == 0


def test_a_tablet_may_use_any_address_or_a_listed_name_and_a_request_has_a_limit(migrated):
    with serving("serve", migrated, PITBOOK_ALLOWED_HOSTS="pit.example", **NO_WORKER) as server:
        for known in ("192.0.2.7:8000", "[2001:db8::7]", "pit.example", "localhost", socket.gethostname()):
            assert server.get("/", Host=known)[0] == 302
        status, text = server.get("/", Host="stranger.example")
        assert (status, "PITBOOK_ALLOWED_HOSTS" in text) == (400, True)
        assert server.get("/", "POST", Content_Length=str(21 * 1024 * 1024))[0] == 413


def test_a_practice_casino_under_serve_has_no_one_tap_sign_in_and_no_set_up_link(played):
    with serving("serve", played) as server:
        assert "practice casino" in server.printed
        assert "link" not in server.printed
        assert "Pit boss" not in server.get("/sign-in/")[1]
        assert server.stop(signal.SIGINT) == 0


def test_a_lost_guard_is_put_back_and_reported(migrated):
    sql(migrated, "DROP TRIGGER guard_journal_delete")
    with serving("serve", migrated, **NO_WORKER) as server:
        assert "guard_journal_delete" in server.printed
    assert sql(migrated, "SELECT 1 FROM sqlite_master WHERE name = 'guard_journal_delete'")


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_a_port_in_use_is_refused_before_any_work(tmp_path, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(command, "--port", port, "--home", tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_a_database_from_a_newer_version_is_left_alone(migrated):
    sql(migrated, "INSERT INTO django_migrations (app, name, applied) VALUES ('house', '9999', '2040-01-01')")
    assert "newer Pitbook" in refusal("serve", "--port", 0, "--home", migrated)


def test_a_home_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "file/home cannot be used" in refusal("serve", "--port", 0, "--home", tmp_path / "file" / "home")


@pytest.mark.parametrize("url", ["hunter2", "nonsense://me:hunter2@/x", "postgres://me:hunter2@:port/x"])
def test_a_bad_database_url_is_refused_without_showing_its_password(tmp_path, url):
    message = refusal("serve", "--port", 0, "--home", tmp_path, DATABASE_URL=url)
    assert "DATABASE_URL must look like" in message
    assert "hunter2" not in message


def test_a_database_that_is_down_is_named(tmp_path):
    url = f"postgres://me@/{tmp_path}/pitbook"
    assert "database cannot be used" in refusal("serve", "--port", 0, "--home", tmp_path, DATABASE_URL=url)
