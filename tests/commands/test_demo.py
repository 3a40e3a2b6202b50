import pytest

from tests.commands.running import refusal, serving, sql

pytestmark = pytest.mark.slow

SMALLEST = ("--days", 0, "--tables", 1)


def test_the_demo_replaces_its_last_run_and_serves_with_one_tap_sign_in(played):
    with serving("demo", played, *SMALLEST) as server:
        assert sql(played, "SELECT name FROM gaming_table") == [("AR1",)]
        assert all(text in server.printed for text in (str(played), "1234", "practice-casino", "Pit boss"))
        assert "Pit boss" in server.get("/sign-in/")[1]
        assert "any role" not in server.printed
        assert "is being served" in refusal("demo", "--no-serve", "--home", played)
        assert server.get("/healthz")[0] == 200


def test_beyond_loopback_the_demo_says_that_anyone_can_enter_as_any_role(migrated):
    with serving("demo", migrated, "--host", "0.0.0.0", *SMALLEST) as server:
        assert "anyone who can reach this machine can enter as any role" in server.printed
        assert "Serving on https://" in server.printed
        assert "Pit boss" in server.get("/sign-in/")[1]


def test_the_demo_has_a_home_of_its_own_and_ignores_the_real_database_and_backups(demo_user):
    assert [file.parent.name for file in demo_user.rglob("*.sqlite3")] == ["pitbook-demo"]
    assert [backup.stat().st_mode & 0o777 for backup in demo_user.glob("*.pitbook")] == [0o640]


@pytest.mark.parametrize("change", ["UPDATE house SET practice = 0", "DELETE FROM house"])
def test_a_home_that_is_not_a_practice_casino_is_refused_untouched(played, change):
    sql(played, change)
    before = (played / "pitbook.sqlite3").read_bytes()
    assert "holds a real casino" in refusal("demo", "--no-serve", "--home", played)
    assert (played / "pitbook.sqlite3").read_bytes() == before


def test_a_damaged_database_is_kept(tmp_path):
    (tmp_path / "pitbook.sqlite3").write_text("What is left of a database, which someone may yet recover.")
    assert "Nothing was changed" in refusal("demo", "--no-serve", "--home", tmp_path)
    assert (tmp_path / "pitbook.sqlite3").read_text().startswith("What is left")


@pytest.mark.parametrize(("option", "value"), [("--days", -1), ("--tables", 0), ("--tables", 201)])
def test_a_size_out_of_range_is_refused(tmp_path, option, value):
    assert "not in the range" in refusal("demo", option, value, "--home", tmp_path)
