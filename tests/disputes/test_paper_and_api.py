import io
from datetime import timedelta
from decimal import Decimal

import pytest
from pypdf import PdfReader

from casino.records.attachments.operations import withdraw_attachment
from casino.records.models import Record
from casino.records.players import NewPlayer
from casino.records.record_types import RECORD_TYPES
from office.reports.exports.printouts import print_blank
from office.setup.operations.floor import change_table
from tests.api.caller import Caller, signed_in, signer
from tests.disputes.desk import BOTH, letter, picture
from tests.pages.posting import by, visit
from tests.players.desk import Desk as Players
from tests.reports.reading import pages


@pytest.mark.slow
def test_a_three_page_dispute_keeps_its_last_words_its_signatures_and_its_files(pit, desk):
    story = "\n".join(f"Line {n} of what the player remembers of that spin, at length." for n in range(170))
    dispute = desk.open(player=NewPlayer(name="<b>Ana</b>"), player_account=f"{story} Her last words.")
    desk.note(dispute, staff_account="x" * 900 + " His last words.", payout_check=desk.check(recorded=340))
    pit.void(desk.note(dispute, video="The wrong camera"))
    desk.attach(dispute, caption="The layout")
    desk.attach(dispute, letter(), name="Beschwerde ü.pdf")
    wrong = desk.attach(dispute, picture(colour="red"), name="wrong.png")
    withdraw_attachment(pit.act(), attachment=wrong, reason="Another table")
    pit.finish(desk.decide(dispute, payment=10, paid_at="cash_desk", reason="Because. " * 200 + "The end."))
    desk.send(dispute, reference="GB/114")

    content = signed_in("901").get(f"/disputes/{dispute.pk}/pdf/").content
    text, reader = " ".join(pages(content)), PdfReader(io.BytesIO(content))
    assert len([page for page in pages(content) if "what the player remembers" in page]) >= 3
    said = ["Line 169 of", "Her last words.", "His last words.", "The end.", "<b>Ana</b>", "GB/114"]
    said += [
        "360.00 due, stakes included",
        "This is void",
        "1. layout.png: The layout",
        "not enclosed: Another table",
    ]
    said += ["Decided by Amina Juma No. 101", "Cashier who paid Joyce Massawe", "Manager Musa Shayo"]
    assert [words for words in said if words not in text] == []
    enclosed = {file.alternative_name: file.content for file in reader.attachment_list}
    assert enclosed == {"01 layout.png": picture(), "02 Beschwerde ü.pdf": letter()}
    assert [image.image.size for image in reader.pages[-1].images] == [(64, 48)]


def test_a_case_through_the_api(desk):
    api = Caller()
    opened = api.post(
        "201", "dispute-openings", table="AR1", kind="underpaid", claimed="10", player={"card": "7"}
    )
    case = {"dispute": opened["id"]}
    api.post("501", "dispute-notes", **case, video="Camera 4", payout_check=desk.check(recorded=340).pk)
    api.post("201", "dispute-regulator-requests", **case)
    (listed,) = api.rows("901", "disputes", overdue="true", table="AR1", level="manager")
    assert (listed["claimed"], listed["owed"], listed["paid"], listed["held"]) == (
        "10.00",
        "10.00",
        "0.00",
        None,
    )
    assert (listed["unheard"], listed["outcome"]) == (["player_account", "staff_account"], None)
    api.post("101", "dispute-referrals", **case, signer=signer("601"))
    api.post(
        "601", "dispute-decisions", **case, outcome="upheld", payment="10", ruling=True, signer=signer("601")
    )
    api.post("201", "dispute-notes", **case, **BOTH)
    whole = api.get("901", f"disputes/{opened['id']}")
    assert (whole["stage"], whole["outcome"], whole["due_at"], whole["dealer"]) == (
        "closed",
        "upheld",
        None,
        "301",
    )
    assert whole["rules_answer"] == "360.00 due, stakes included. The dealer paid 10.00 too little."
    assert [account["text"] for account in whole["accounts"]] == list(BOTH.values())
    assert (len(whole["records"]), len(whole["payout_checks"])) == (6, 1)
    assert [row["id"] for row in api.rows("901", "disputes", overdue="false")] == [opened["id"]]
    api.get("901", f"disputes/{whole['payout_check']}", 404)
    api.post("201", "dispute-notes", 400, dispute=whole["payout_check"], video="Camera 4")


def test_settings_are_changed_and_read_through_the_api(desk):
    api = Caller()
    api.post("601", "dispute-limits", currency="TZS", amount="50000")
    api.post("601", "dispute-times", regulator_days=14)
    found = api.get("201", "dispute-settings")
    assert found["inspector_limits"] == [{"currency": "TZS", "amount": "50000"}]
    assert (found["times"]["regulator_days"], found["times"]["inspector_minutes"]) == (14, 15)


def test_the_page_offers_only_those_who_may_decide_and_keeps_what_was_typed(desk):
    page = visit("201", f"/do/dispute-decision/?dispute={desk.open(claimed=26).pk}")
    assert sorted(page.options["signer"]) == ["101", "102", "601", "701"]
    refused = page.send(by("101"), outcome="goodwill", payment="26")
    assert (refused.status, refused["payment"], refused["outcome"]) == (400, "26", "goodwill")
    assert "Paid 26.00 at the table" in refused.send(by("101"), reason="A regular").text


def test_the_check_goes_by_the_limits_when_the_dispute_arose(pit, desk):
    dispute = desk.open()
    pit.now += timedelta(minutes=5)
    change_table(pit.act("701"), table=pit.table("AR1"), maximum=Decimal(50))
    desk.note(dispute, payout_check=desk.check(stake=50, recorded=875))
    assert "used other rules or limits than AR1 had" in visit("101", f"/disputes/{dispute.pk}/").text

    address = f"/disputes/{dispute.pk}/check/"
    assert "USD 1–25" in signed_in("201").get(address).text
    played = {"bet": "17", "stake": "50", "result": "17", "recorded": "875", "dealer": "301"}
    signed = {"do": "save", "_key": "again", "signer": "201", "signer:pin": signer("201")["pin"]}
    assert signed_in("201").post(address, played | signed).status_code == 200
    # Only 25 of the 50 played, and 25 × 35 is what was paid.
    assert (desk.case(dispute).check.due, desk.case(dispute).owed) == (875_00, 0)
    assert "used other rules" not in visit("101", f"/disputes/{dispute.pk}/").text


@pytest.mark.slow
def test_the_blanks_ask_only_what_a_person_can_write(house):
    (dispute,), (rating,) = (pages(print_blank(RECORD_TYPES[code]).pdf()) for code in ("dispute", "rating"))
    assert ("One entry to a line" in dispute, dispute.count("In their own words")) == (False, 3)
    assert ("Chips out" in rating, "edge" in rating) == (True, False)


def test_a_decision_from_paper_puts_its_cash_in_the_day_that_it_was_paid(pit, desk):
    dispute, then = desk.open(player=NewPlayer(name="Ana")), pit.now
    pit.at(15, 14)
    paper = {"paper_number": "7", "happened_at": then.isoformat()}
    terms = {"outcome": "goodwill", "payment": "4000", "paid_at": "cash_desk", "reason": "A regular"}
    made = Caller().post(
        "601", "dispute-decisions", dispute=dispute.pk, signer=signer("601"), **terms, **paper
    )
    pit.finish(Record.objects.get(pk=made["id"]))
    assert Players(pit).log() == {"Ana": (0, 4000, False)}


def test_a_write_up_offers_the_last_hour_s_payout_checks_across_the_change_of_day(pit, desk):
    too_early = desk.check()
    pit.hand_over()
    pit.shift_count("AR1")
    pit.at(15, 11, 50)
    check = desk.check()
    pit.at(15, 12, 10)
    pit.shift_count("AR1")
    dispute = desk.open()
    assert dispute.shift.day != check.shift.day
    offered = visit("101", f"/do/dispute-note/?dispute={dispute.pk}").text
    assert (f"{check}:" in offered, f"{too_early}:" in offered) == (True, False)
