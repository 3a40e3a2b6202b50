"""What is half typed on a shared tablet reaches the screen's owner only if it is theirs, and no secret."""

import gzip
import json
import sqlite3
from importlib import import_module
from pathlib import Path
from random import Random

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone
from playwright.sync_api import expect

from casino.backup import snapshot
from casino.records import erasure
from casino.records.models import Draft, Record
from casino.records.tasks import finish_erasure
from casino.records.verification import verify
from casino.web.submissions import SUBMISSIONS
from tables.players.models import Identity
from tables.players.operations import book
from tests.house import PASSWORD, PIN
from tests.pages.driver import Tablet
from tests.pages.posting import by, chips, visit
from tests.players.desk import PASSPORT, Desk
from tests.security.test_idle import back_in, minutes_pass  # noqa: F401

ACCOUNT = "The pit boss took 7731 from the tip box"
STORED = "JSON.stringify([localStorage, sessionStorage])"
SHOWN = (
    "[...document.querySelectorAll('input, textarea')].map((each) => each.value) + document.body.innerText"
)


def kept():
    return json.dumps(list(Draft.objects.values_list("typed", flat=True)))


def secret_forms(pit):
    """Whose screen, which page, and what is typed."""
    pit.open("AR1")
    pit.close("AR1")
    pit.open("BJ1")
    return [
        ("101", "/do/incident/", {"account": ACCOUNT, "in_confidence": "on", **by("301", "")}),
        # The box and the names come below the account, and the pit boss's is the one proposed.
        ("101", "/do/incident/", {"account": ACCOUNT}),
        ("501", "/do/watch-note/", {"account": ACCOUNT}),
        ("101", f"/do/identity/?player={Desk(pit).add('Wong').pk}", {"document_number": "K7731Z"}),
        ("101", "/do/seal-placing/?table=AR1", {"numbers": "007731"}),
        ("101", "/do/card-check/?table=BJ1", {"seal": "007731"}),
        ("101", f"/do/soft-count/?box={pit.boxes('AR1')[0].pk}", {"recount": "7731"}),
        ("401", "/do/desk-count/?currency=USD", chips({25: 7731})),
        ("101", "/do/reshuffle/?table=BJ1", {"remarks": ACCOUNT, **by("102", "")}),
        ("101", f"/records/{pit.click('BJ1', 100).pk}/do/void/", {"reason": ACCOUNT, **by("201", "")}),
    ]


def test_a_secret_or_somebody_else_s_form_is_dropped_at_a_sign_out_and_the_writer_is_told(pit, minutes_pass):  # noqa: F811
    for owner, address, typed in secret_forms(pit):
        form = visit(owner, address)
        assert typed.keys() <= form.inputs.keys() | form.options.keys(), address
        minutes_pass(32)
        signed_out = form.send(typed)
        assert "7731" not in kept(), address
        assert "was not recorded" in signed_out.text
        assert "7731" not in str(back_in(signed_out, owner).inputs)


def test_a_page_with_identity_details_or_a_seal_s_number_is_declared_secret():
    telling = {"in_confidence", "document_number", "numbers", "seal", "recount"}
    found = {code: entry for code, entry in SUBMISSIONS.items() if telling & set(entry.Input().fields)}
    assert len(found) >= 9
    assert [code for code, entry in found.items() if not entry.is_secret or entry.outlasts_page] == []


def test_the_owner_s_pin_is_not_kept_with_their_form(pit, minutes_pass):  # noqa: F811
    pit.start_day()
    form = visit("401", "/do/cash-out/?currency=USD")
    minutes_pass(32)
    form.send(amount="1234", pin="90817263")
    assert "1234" in kept()
    assert "90817263" not in kept()


def test_the_upgrade_drops_the_secrets_that_were_waiting_and_keeps_a_fill(pit):
    def waiting(page, **typed):
        return {"page": page, "action": page, "typed": {k: [v] for k, v in typed.items()}, "note": "Back"}

    fill = waiting("/do/fill/?table=AR1", reason="Busy")
    forms = [
        waiting("/do/incident/", account=ACCOUNT, signer="101"),
        waiting("/do/identity/?player=1", document_number="K7731Z"),
        waiting("/do/no-spin/?table=AR1", remarks=ACCOUNT, signer="301"),
        fill,
    ]
    typed = {"at": timezone.now().isoformat(), "forms": forms}
    Draft.objects.create(author=pit.person("101"), subject="parked", typed=typed)
    import_module("casino.records.migrations.0006_secret_drafts").drop_secret_forms(apps, None)
    assert Draft.objects.get().typed["forms"] == [fill]


def on_disk():
    name = Path(connection.settings_dict["NAME"])
    return b"".join(file.read_bytes() for file in name.parent.glob(f"{name.name}*"))


on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It reads SQLite's files.")


@on_sqlite
def test_identity_details_half_typed_and_then_erased_are_in_no_file(
    transactional_db,
    pit,
    minutes_pass,  # noqa: F811
    tmp_path,
):
    wong = Desk(pit).add("Wong")
    address, secrets = f"/do/identity/?player={wong.pk}", [b"K7730214Z", b"Jalan Kuning", b"HALFTYPED"]
    form = visit("101", address)
    minutes_pass(32)
    form.send(PASSPORT, document_number="HALFTYPED")
    visit("401", address).send(PASSPORT, pin=PIN)
    assert secrets[0] in on_disk()

    visit("601", f"/do/erase-identity/?player={wong.pk}").send(reason="Asked for", pin=PIN)
    snapshot.take(tmp_path / "after.pitbook")
    backup = gzip.decompress((tmp_path / "after.pitbook").read_bytes())
    assert b"Identity details erased" in backup
    assert [secret for secret in secrets if secret in on_disk() + backup] == []
    assert verify().findings == []


@on_sqlite
@pytest.mark.slow
def test_no_copy_is_left_where_sqlite_moved_rows_or_a_backup_was_reading(transactional_db, pit, monkeypatch):
    desk, random = Desk(pit), Random(1)
    players = [desk.add(f"Guest {number}") for number in range(120)]
    for player in players * 2:
        desk.identify(player, document_number=f"P{player.pk}X", address="a" * random.randrange(300))
    for player in random.sample(players[1:], 60):
        book.erase_identity(pit.act("601"), player=player, reason="Asked for")
        assert f"P{player.pk}X".encode() not in on_disk()
    assert Identity.objects.count() == 60

    monkeypatch.setattr(erasure, "WAIT_MS", 0)
    reader = sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)
    reader.execute("BEGIN").execute("SELECT count(*) FROM record").fetchall()
    book.erase_identity(pit.act("601"), player=players[0], reason="Asked for")
    assert f"P{players[0].pk}X".encode() in on_disk()
    reader.execute("COMMIT")
    finish_erasure()
    assert f"P{players[0].pk}X".encode() not in on_disk()
    reader.close()


def test_in_a_browser_the_pit_boss_finds_no_trace_of_a_dealer_s_report(pit, page, site, minutes_pass):  # noqa: F811
    def half_write():
        tablet.open("incident").type("What happened", ACCOUNT)
        assert "7731" not in page.evaluate(STORED)

    def wait():
        minutes_pass(32)
        page.clock.fast_forward(32 * 60_000)

    pit.open("AR1")
    page.clock.install()
    tablet = Tablet(page, site).sign_in("101")
    half_write()
    page.goto("/board/")
    page.go_back()
    assert "7731" not in page.evaluate(SHOWN)

    half_write()
    tablet.choose("In confidence").give_pin("301", "")
    with page.expect_navigation():
        wait()
    tablet.type("Staff number", "101").type("Password", PASSWORD).tap("Sign in").sees("Report an incident")
    assert "7731" not in page.evaluate(SHOWN) + page.evaluate(STORED) + kept()

    tablet.open("no-spin", table="AR1").type("Remarks", ACCOUNT)
    assert "7731" in page.evaluate(STORED)
    tablet.give_pin("301", "")
    assert "7731" not in page.evaluate(STORED)

    older = {"key": "k" * 10, "at": page.evaluate("Date.now()"), "typed": {"account": [ACCOUNT]}}
    page.evaluate("(kept) => localStorage.setItem('pitbook.form.1 /do/incident/?', kept)", json.dumps(older))
    half_write()
    page.context.set_offline(True)
    wait()
    expect(page.get_by_role("main")).to_contain_text("has been cleared", timeout=20_000)
    assert "7731" not in page.evaluate(SHOWN)
    assert not Record.objects.filter(form__in=("incident", "confidential_report")).exists()


def test_in_a_browser_the_owner_s_pin_is_in_no_storage(pit, page, site):
    pit.start_day()
    tablet = Tablet(page, site).sign_in("401").open("cash-out", currency="USD").type("Amount", 1234)
    tablet.type("PIN", "90817263")
    page.context.set_offline(True)
    page.locator("form.submission .button.primary").click()
    expect(page.get_by_role("dialog")).to_contain_text("Keep this page open")
    assert "1234" in page.evaluate(STORED)
    assert "90817263" not in page.evaluate(STORED)
