from decimal import Decimal

from tables.disputes.operations import cases, decisions
from tests.disputes.desk import Desk
from tests.records.scenes import scene

AT_ONCE = {"dispute", "dispute_note", "dispute_escalation"}


def _opened(pit):
    pit.open("AR1")
    return Desk(pit).open()


@scene
def dispute(pit):
    pit.open("AR1")
    return cases.open_dispute, {"table": "AR1", "kind": "not_paid", "claimed": Decimal(35)}


@scene
def dispute_note(pit):
    return cases.write_up, {"dispute": _opened(pit), "player_account": "My chip was on 17."}


@scene
def dispute_decision(pit):
    terms = {
        "outcome": "upheld",
        "payment": Decimal(35),
        "paid_at": "cash_desk",
        "reason": "The tape shows it",
    }
    return decisions.decide, {"dispute": _opened(pit), **terms, "signer": pit.signer("101")}


@scene
def dispute_escalation(pit):
    return cases.send_to_regulator, {"dispute": _opened(pit), "signer": pit.signer("601")}
