"""The PostgreSQL role that serves can do all that the product does, and nothing to the evidence."""

import psycopg
import pytest

from tests.commands.running import refusal
from tests.house import PASSWORD, PIN

pytestmark = pytest.mark.slow

FORBIDDEN = [
    "UPDATE record SET amount = 1",
    "UPDATE journal SET text = ''",
    "DELETE FROM signature",
    "DELETE FROM standing",
    "UPDATE standing SET record_id = record_id",
    "TRUNCATE archive",
    "DROP TRIGGER guard_record_update ON record",
    "ALTER TABLE record DISABLE TRIGGER ALL",
    "DROP FUNCTION guard_refuse CASCADE",
    "CREATE OR REPLACE FUNCTION guard_sealed() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'",
    "SET session_replication_role = replica",
    "DROP TABLE journal CASCADE",
    "DELETE FROM django_migrations",
]
# Every kind of form that there is.
TOUR = """
from tests.house import build_house
from tests.pit import Pit
from tests.whole.tour import Tour
Tour(Pit(build_house()))
from office.tasks import nightly
nightly()
"""


def test_it_is_refused_every_way_of_changing_evidence(on_postgres):
    # What an earlier hand gave it is taken away.
    on_postgres.sql("GRANT ALL ON ALL TABLES IN SCHEMA public TO pitbook")
    on_postgres.pitbook("manage", "migrate", role="owner", PITBOOK_DATABASE_ROLE="pitbook")
    with on_postgres.postgres.connect("pitbook") as database:
        for statement in FORBIDDEN:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                database.execute(statement)


def test_a_temporary_table_does_not_unseal_a_form(on_postgres):
    # As in a database that deploy/roles.sql did not make.
    on_postgres.sql("GRANT TEMPORARY ON DATABASE pitbook TO PUBLIC")
    with on_postgres.postgres.connect("pitbook") as database:
        database.execute("CREATE TEMPORARY TABLE standing (record_id bigint)")
        database.execute("SET search_path = pg_temp, public")
        with pytest.raises(psycopg.IntegrityError, match="evidence cannot be changed"):
            database.execute("INSERT INTO piece_line SELECT * FROM piece_line LIMIT 1")


def test_two_processes_serve_as_it_and_keep_nothing_on_disk(on_postgres):
    with on_postgres.gunicorn(workers=2) as server:
        session = server.submit("/sign-in/", {"username": "601", "password": PASSWORD})
        cookies = "; ".join(line.partition(";")[0] for line in session.headers.get_all("Set-Cookie"))
        assert server.ask("/account/", Cookie=cookies).status == 200
        fill = server.api("fills/", {"table": "AR1", "chips": {"25": 80}}).json()
        for place, staff in {
            "pit_boss": "101",
            "cashier": "401",
            "dealer": "301",
            "inspector": "201",
        }.items():
            shown = [{"id": fill["id"], "digest": fill["digest"]}]
            signing = {"records": shown, "place": place, "signer": {"staff": staff, "pin": PIN}}
            signed = server.api("signatures/", signing)
        assert signed.json()["records"][0]["status"] == "in_effect"
    assert {line["level"] for line in server.lines} == {"INFO"}
    on_postgres.pitbook("verify")
    assert not on_postgres.home.exists()


def test_it_can_issue_every_form_and_do_the_night_s_work(on_postgres):
    with on_postgres.postgres.connect("admin") as admin:
        admin.execute("CREATE DATABASE fresh OWNER owner")
    owner, role = (on_postgres.postgres.url(name, "fresh") for name in ("owner", "pitbook"))
    on_postgres.pitbook("manage", "migrate", DATABASE_URL=owner, PITBOOK_DATABASE_ROLE="pitbook")
    on_postgres.pitbook("manage", "shell", "-c", TOUR, DATABASE_URL=role)
    assert list((on_postgres.home / "backups").glob("*"))


@pytest.mark.parametrize(("role", "why"), [("nobody_at_all", "no such role"), ("owner", "owns nothing")])
def test_migrating_refuses_a_role_that_would_not_do(on_postgres, role, why):
    variables = on_postgres.variables("owner", PITBOOK_DATABASE_ROLE=role)
    assert why in refusal("manage", "migrate", "--verbosity=0", **variables)
