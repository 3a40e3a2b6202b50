"""Plays a dispute through the operations, in few words."""

import io
from decimal import Decimal

from PIL import Image
from pypdf import PdfWriter

from casino.records.attachments.files import inspect
from casino.records.attachments.operations import attach
from floats.sheets.operations.counts import count_shift
from tables.disputes.operations import cases, decisions
from tables.disputes.queries.cases import case_of
from tables.payouts.operations import save_round
from tables.payouts.rounds import Bet, Round
from tests.pit import faces

BOTH = {"player_account": "I was paid short.", "staff_account": "I paid what I counted."}


def picture(kind="PNG", size=(64, 48), colour="green", mode="RGB", **options):
    saved = io.BytesIO()
    Image.new(mode, size, colour).save(saved, kind, **options)
    return saved.getvalue()


def letter():
    writer, saved = PdfWriter(), io.BytesIO()
    writer.add_blank_page(595, 842)
    writer.write(saved)
    return saved.getvalue()


def _amounts(given):
    return {name: Decimal(a) if name in ("claimed", "held", "payment") else a for name, a in given.items()}


class Desk:
    def __init__(self, pit):
        self.pit = pit

    def case(self, dispute):
        return case_of(dispute)

    def open(self, kind="underpaid", table="AR1", by="201", act=None, **given):
        act = act or self.pit.act(by)
        return cases.open_dispute(act, table=self.pit.table(table), kind=kind, **_amounts(given))

    def note(self, dispute, by="201", **given):
        return cases.write_up(self.pit.act(by), dispute=dispute, **_amounts(given))

    def decide(self, dispute, outcome="upheld", by="101", paper=None, **terms):
        terms = {"reason": "The tape shows it", **_amounts(terms)}
        act, signer = self.pit.act(paper=paper), self.pit.signer(by)
        return decisions.decide(act, dispute=dispute, outcome=outcome, signer=signer, **terms)

    def count_from_paper(self, paper, table="AR1"):
        act, chips = self.pit.act(paper=paper), faces(self.pit.par(table))
        return self.pit.finish(count_shift(act, table=self.pit.table(table), chips=chips))

    def pass_up(self, dispute, to, by="201"):
        return cases.escalate(self.pit.act(by), dispute=dispute, to=to)

    def ask(self, dispute, **options):
        return cases.ask_for_regulator(self.pit.act("201"), dispute=dispute, **options)

    def send(self, dispute, by="601", **options):
        signer = self.pit.signer(by)
        return cases.send_to_regulator(self.pit.act(), dispute=dispute, signer=signer, **options)

    def check(self, table="AR1", bet="17", stake=10, result="17", recorded=None):
        paid = None if recorded is None else Decimal(recorded)
        played = Round(bets=[Bet(bet=bet, stake=Decimal(stake))], result=result, recorded=paid)
        people = {"dealer": self.pit.person("301"), "signer": self.pit.signer("201")}
        return save_round(self.pit.act("201"), table=self.pit.table(table), played=played, **people)

    def attach(self, record, content=None, name="layout.png", by="201", **options):
        return attach(self.pit.act(by), record=record, file=inspect(name, content or picture()), **options)
