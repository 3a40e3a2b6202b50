"""Signed reports and urgent alerts go to named addresses, once each, and say nothing of any player."""

import io
import socket
from datetime import timedelta

import pytest
from django.utils import timezone
from pypdf import PdfReader

from casino.house.models import House
from casino.records import journal, players, verification
from casino.records.models import Revision, SetupChange
from casino.records.operations import OperationContext
from casino.refusals import Refused
from casino.web.pdf_workers import NotDrawn
from office.mail import operations, queries
from office.mail.models import Mail
from office.mail.operations import send_test_mail, set_mail_addresses
from office.mail.tasks import send_mail
from surveillance.log.operations import write_note
from tables.logbook.operations import report_incident
from tests.api.caller import Caller
from tests.board.reading import links, words
from tests.mail.post_office import PostOffice, body_of
from tests.pages.posting import OWN_PIN, visit
from tests.pit import DAY

OWNER, AUDITOR = "owner@example.com", "audit@example.org"
PLAYER = "Zebedee Quill"


@pytest.fixture
def closed(settings):
    """Named in the settings, but not listening."""
    office = PostOffice()
    settings.MAIL_SERVER, settings.MAIL_FROM = office.url, "pit@example.com"
    return office


@pytest.fixture
def office(closed):
    with closed.open():
        yield closed


@pytest.fixture
def no_connections(monkeypatch):
    tried = []
    monkeypatch.setattr(socket, "create_connection", lambda *where, **_: tried.append(where))
    yield
    assert tried == []


def name(pit, *addresses):
    set_mail_addresses(OperationContext(pit.person("701")), addresses="\n".join(addresses))


def sent(office):
    """As beat has it."""
    if send_mail.has_work():
        send_mail()
    return office.take()


def start(pit, office, *addresses):
    name(pit, *addresses)
    assert [message["To"] for message in sent(office)] == list(addresses)


def report(pit, kind="cheating", **options):
    account = f"{PLAYER} moved a stake"
    report_incident(pit.act("101"), kind=kind, account=account, signer=pit.signer("101"), **options)


def play_a_day(pit):
    """It wins 1,500: a drop of 4,000, less a fill of 2,500."""
    pit.open("AR1")
    pit.void(pit.fill("AR1", {25: 20}), reason=f"{PLAYER} left")
    fill = pit.fill("AR1", {25: 100})
    pit.close("AR1")
    pit.soft_count("AR1", {100: 40})
    pit.sign_off()
    return fill


def all_text(message):
    pages = [
        page
        for file in message.iter_attachments()
        for page in PdfReader(io.BytesIO(file.get_content())).pages
    ]
    return " ".join([message["Subject"], body_of(message), *(page.extract_text() for page in pages)])


def test_each_revision_of_a_signed_report_is_sent_once_with_its_anchor_and_no_typed_text(pit, office):
    start(pit, office, OWNER, AUDITOR)
    fill = play_a_day(pit)
    assert office.take() == []
    first, second = sent(office)
    assert (first["To"], second["To"], first["From"]) == (OWNER, AUDITOR, "pit@example.com")
    assert first["Subject"].endswith(": Day report, 14 March 2026, revision 1")
    anchor = journal.anchor(Revision.objects.get(shift=None).entry)
    assert f"Anchor: {anchor}" in body_of(first)
    assert "USD: drop 4,000.00, win 1,500.00, hold 37.5%" in body_of(first)
    assert len(list(first.iter_attachments())) == Revision.objects.count() > 1
    assert "AR1" in all_text(first)
    assert "Quill" in words("701", "/days/2026-03-14/")
    assert "Quill" not in all_text(first)
    assert sent(office) == []

    pit.void(fill, reason=f"{PLAYER} never had it")
    revised, _ = sent(office)
    assert revised["Subject"].endswith("revision 2")
    assert "win 4,000.00" in body_of(revised)
    assert anchor not in body_of(revised)
    assert "Quill" not in all_text(revised)


def test_only_urgent_alerts_are_sent_and_they_do_not_say_who_or_what_was_reported(pit, office):
    start(pit, office, OWNER)
    pit.start_day()
    report(pit, "irregularity")
    assert sent(office) == []

    report(pit)
    (plain,) = sent(office)
    report(pit, in_confidence=True)
    (confidential,) = sent(office)
    write_note(pit.act("501"), kind="cheating", account=f"{PLAYER} on camera 4", tell_manager=True)
    (note,) = sent(office)
    assert len({all_text(each).partition("Raised")[0] for each in (plain, confidential, note)}) == 1

    with journal.writing("test", by=None, now=timezone.now()):
        players.alert(players.BARRED_PLAYER, f"{PLAYER} is at AR1.")
    (barred,) = sent(office)
    assert "Urgent. A barred or self-excluded player" in barred["Subject"]
    for message in (plain, confidential, note, barred):
        for secret in ("Quill", "stake", "camera", "cheating", "confidence", pit.person("101").name):
            assert secret not in all_text(message)


@pytest.mark.parametrize("named_first", [False, True])
def test_history_is_not_sent_when_mail_is_first_set_up(pit, office, settings, named_first):
    settings.MAIL_SERVER = ""
    if named_first:
        name(pit, OWNER)
    pit.start_day()
    report(pit)
    play_a_day(pit)
    send_mail()
    settings.MAIL_SERVER = office.url
    name(pit, OWNER)
    send_test_mail(OperationContext(pit.person("701")))
    subjects = {message["Subject"].partition(": ")[2] for message in sent(office)}
    assert subjects == {"The mail addresses were changed", "Test message"}


@pytest.mark.both_databases
def test_a_change_takes_a_casino_managers_pin_is_logged_and_is_told_to_the_old_addresses(pit, office):
    start(pit, office, OWNER)
    pit.start_day()
    report(pit)
    assert "Change the addresses" not in links("601", "/setup/mail/")
    page = visit("701", links("701", "/setup/mail/")["Change the addresses"])
    assert page["addresses"].strip() == OWNER
    page.send({"addresses": AUDITOR, OWN_PIN: ""})
    assert queries.addresses() == [OWNER]

    page.send({"addresses": AUDITOR})
    assert SetupChange.objects.latest("pk").text.endswith(f"{OWNER} → {AUDITOR}")
    alert, told, _ = messages = sent(office)
    assert [message["To"] for message in messages] == [OWNER, OWNER, AUDITOR]
    assert "Urgent" in alert["Subject"]
    assert f"{pit.person('701')} changed" in body_of(told)

    visit("701", "/do/mail-addresses/").send({"addresses": ""})
    assert "Now: nobody" in body_of(*sent(office))
    report(pit)
    assert sent(office) == []
    assert verification.verify().ok


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("owner", "“owner” is not a mail address"),
        (f"{OWNER}\r\nBcc: {AUDITOR}", "“Bcc:” is not"),
        (" ".join(f"a{n}@example.com" for n in range(11)), "at most 10"),
    ],
)
def test_a_bad_list_is_refused(house, typed, why):
    assert why in Caller().post("701", "setup/mail-address-changes", 400, addresses=typed)["detail"]


def test_a_failure_shows_on_the_managers_home_and_is_tried_again_until_it_goes(pit, closed):
    name(pit, OWNER, AUDITOR)
    send_mail()
    assert f"127.0.0.1:{closed.port} cannot be reached" in words("601", "/overview/")
    with closed.open():
        assert sent(closed) == []
        closed.unknown = {OWNER}
        operations.deliver(timezone.now() + timedelta(minutes=1))
        assert [message["To"] for message in closed.take()] == [AUDITOR]
        assert "refused the address: 550 No such mailbox" in words("601", "/overview/")
        closed.unknown = set()
        operations.deliver(timezone.now() + timedelta(days=30))
        assert [message["To"] for message in closed.take()] == [OWNER]
    assert "Mail to" not in words("601", "/overview/")


def test_a_report_that_cannot_be_drawn_holds_up_no_alert(pit, office, monkeypatch):
    def too_long(*_):
        raise NotDrawn("The PDF was not drawn within 600 s.")

    start(pit, office, OWNER)
    play_a_day(pit)
    pit.now += timedelta(days=1)
    pit.start_day(DAY + timedelta(days=1))
    report(pit)
    monkeypatch.setattr("office.mail.exports.report_message", too_long)
    (alert,) = sent(office)
    assert "Day report" not in alert["Subject"]


def test_a_mistyped_address_stops_being_a_failure_once_it_is_taken_off(pit, office):
    office.unknown = {"onwer@example.com"}
    name(pit, "onwer@example.com")
    send_mail()
    name(pit, OWNER)
    send_mail()
    assert "Mail to" not in words("701", "/overview/")
    operations.deliver(timezone.now() + timedelta(days=8))
    assert words("701", "/setup/mail/").count("Given up") == 2


def test_a_manager_sends_a_test_message_but_not_twice_in_a_minute(pit, office):
    start(pit, office, OWNER)
    visit("601", links("601", "/setup/mail/")["Send a test message"]).send()
    (message,) = sent(office)
    assert "Mail is working" in body_of(message)
    Mail.objects.update(subject="Reworded")
    assert "less than a minute" in Caller().post("601", "setup/test-mails", 409)["detail"]


@pytest.mark.usefixtures("no_connections")
def test_with_no_mail_setting_nothing_is_connected_to(pit):
    name(pit, OWNER)
    pit.start_day()
    report(pit)
    send_mail()
    assert "No mail server is set" in words("701", "/overview/")


@pytest.mark.usefixtures("closed", "no_connections")
def test_a_practice_casino_sends_nothing(pit):
    with journal.writing("test", by=None, now=timezone.now()):
        journal.put(House.get(), practice=True)
    name(pit, OWNER)
    pit.start_day()
    report(pit)
    send_mail()
    assert not Mail.objects.exists()
    with pytest.raises(Refused, match="practice casino"):
        send_test_mail(pit.act("701"))
