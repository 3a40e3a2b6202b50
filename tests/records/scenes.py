"""For every form: how to bring the house to the moment before one is submitted, and the submission."""

from datetime import timedelta
from decimal import Decimal

from casino.records import voids as records
from casino.records.models import Record
from floats.count.operations import count_box
from floats.sheets.operations import closings, counts, desk
from floats.slips import operations as slips
from office.days import operations as days
from surveillance.audit.operations import logs as audit
from surveillance.cards import operations as cards
from surveillance.seals import operations as seals
from tables.floor import operations as floor
from tables.payouts.operations import save_round
from tables.payouts.rounds import Bet, Round
from tests.audit.desk import UNDERPAID, Desk
from tests.pit import DAY, faces

SCENES = {}
SEALS = ("004471", "004472")


class Submission:
    def __init__(self, pit, form, operation, arguments, by="601"):
        self.pit, self.form, self.operation, self.arguments = pit, form, operation, arguments
        self.by = by

    def send(self, key=None):
        """Returns the operation's answer."""
        return self.operation(self.pit.act(self.by, key=key), **self.arguments)

    def record(self):
        """Send it, and bring it to where it can be signed."""
        self.send()
        record = Record.objects.filter(form=self.form).latest("pk")
        if self.form == "closing_sheet":
            self.pit.write("AR1", "chip_summary", self.pit.par("AR1"), "201")
        return self.pit.fresh(record)


def stage(pit, form):
    """A scene gives the operation, its arguments, and who sends it if a duty manager may not."""
    operation, arguments, *by = SCENES[form](pit)
    if isinstance(arguments.get("table"), str):
        arguments["table"] = pit.table(arguments["table"])
    return Submission(pit, form, operation, arguments, *by)


def scene(function):
    SCENES[function.__name__] = function
    return function


def _sealed(pit):
    pit.start_day()
    pit.record_seals("AR1", *SEALS)


@scene
def seal_setup(pit):
    return seals.record_seals, {"table": "AR1", "numbers": SEALS, "again": SEALS}


@scene
def seal_reading(pit):
    _sealed(pit)
    return seals.remove_seals, {"table": "AR1", "numbers": ("004471", "004479")}


@scene
def seal_removal(pit):
    _sealed(pit)
    return seals.remove_seals, {"table": "AR1", "numbers": SEALS}


@scene
def seal_clearance(pit):
    _sealed(pit)
    pit.unseal("AR1", "1", "2")
    pit.unseal("AR1", "1", "2")
    return seals.clear_hold, {"table": "AR1", "reason": "Seen on the tape", "signer": pit.signer("601")}


@scene
def seal_placing(pit):
    _sealed(pit)
    pit.unseal("AR1")
    return seals.place_seals, {"table": "AR1", "numbers": ("81", "82"), "again": ("81", "82")}


@scene
def card_book(pit):
    pit.start_day()
    return cards.issue_pouches, {"pit": pit.pit(), "pouches": ["P-118"]}


@scene
def pouch_draw(pit):
    pit.start_day()
    pit.issue_pouches("P-118")
    return cards.draw_pouch, {"table": "BJ1"}


@scene
def card_check(pit):
    pouch_draw(pit)
    pit.draw_pouch("BJ1")
    return cards.check_cards, {"table": "BJ1"}


@scene
def float_issue(pit):
    pit.start_day()
    return desk.issue_float, {"table": "AR1"}


@scene
def opening(pit):
    pit.prepare("AR1")
    return counts.open_table, {"table": "AR1", "chips": pit.par("AR1")}


@scene
def click(pit):
    pit.open("AR1")
    return floor.click, {"table": "AR1", "amount": Decimal(300)}


@scene
def audit_decision(pit):
    pit.start_day()
    findings = list(Desk(pit).audit(UNDERPAID).findings.all())
    return audit.confirm, {"findings": findings, "reason": "Seen on camera 4", "signer": pit.signer("501")}


@scene
def checked_round(pit):
    pit.open("AR1")
    played = Round(bets=[Bet(bet="17", stake=Decimal(5))], result="17", recorded=Decimal(180))
    people = {"dealer": pit.person("301"), "signer": pit.signer("201")}
    return save_round, {"table": "AR1", "played": played} | people


@scene
def lid(pit):
    pit.open("AR1")
    return floor.turn_lid, {"table": "AR1", "locked": True}


@scene
def box_change(pit):
    pit.open("AR1")
    return floor.change_box, {"table": "AR1", "reason": "Jammed"}


@scene
def fill(pit):
    pit.open("AR1")
    return slips.request_fill, {"table": "AR1", "chips": faces({25: 80, 100: 20})}


@scene
def credit(pit):
    pit.open("AR1")
    return slips.request_credit, {"table": "AR1", "chips": faces({500: 8})}


def _on_its_way(pit):
    pit.open("AR1")
    return {"record": pit.fill("AR1", {25: 80}, sign=False), "reason": "A stack is short"}


@scene
def slip_refusal(pit):
    return slips.refuse_slip, _on_its_way(pit) | {"found": faces({25: 79}), "signer": pit.signer("301")}


@scene
def slip_parking(pit):
    return slips.park_slip, _on_its_way(pit) | {"chips_moved": True, "signer": pit.signer("601")}


@scene
def void(pit):
    return records.void, _on_its_way(pit) | {"signer": pit.signer("401")}


@scene
def override(pit):
    begun = pit.open("AR1", sign=False, dealer=pit.person("301"))
    change = {"record": begun, "place": "dealer", "staff": pit.person("302"), "reason": "Taken ill"}
    return records.override, change | {"signer": pit.signer("601")}


@scene
def shift_count(pit):
    pit.open("AR1")
    return counts.count_shift, {"table": "AR1", "chips": pit.par("AR1")}


@scene
def closing_sheet(pit):
    pit.open("AR1")
    count = {"table": "AR1", "chips": pit.par("AR1")}
    return closings.write_closing, count | {"sheet": "closing_sheet", "signer": pit.signer("101")}


@scene
def chip_summary(pit):
    pit.open("AR1")
    pit.write("AR1", "closing_sheet", pit.par("AR1"), "101")
    count = {"table": "AR1", "chips": pit.par("AR1")}
    return closings.write_closing, count | {"sheet": "chip_summary", "signer": pit.signer("201")}


def _closed(pit):
    pit.open("AR1")
    pit.fill("AR1", {25: 20})
    pit.close("AR1")


@scene
def exchange(pit):
    _closed(pit)
    return desk.exchange, {"table": "AR1", "excess": faces({5: 20}), "and_return": False}


@scene
def float_return(pit):
    _closed(pit)
    return desk.return_float, {"table": "AR1"}


@scene
def soft_count(pit):
    _closed(pit)
    return count_box, {"box": pit.boxes("AR1")[0], "notes": faces({100: 3}), "recount": Decimal(300)}


@scene
def handover(pit):
    pit.open("AR1")
    return days.hand_over, {"pit": pit.pit(), "message": "The lamp over AR1 flickers"}


@scene
def day_withdrawal(pit):
    pit.start_day()
    withdrawal = {"day": pit.day(), "date": DAY - timedelta(days=1), "reason": "The clock was a day ahead"}
    return days.withdraw_day, {**withdrawal, "signer": pit.signer("701")}


@scene
def sign_off(pit):
    pit.start_day()
    return days.sign_off, {"day": pit.day(), "signer": pit.signer("701")}
