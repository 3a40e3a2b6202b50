from decimal import Decimal

from floats.results.operations import read_float
from surveillance.log.operations import write_note
from tables.logbook import operations as book
from tests.logbook import desk
from tests.records.scenes import scene

AT_ONCE = {"hourly_estimate", "incident", "confidential_report", "watch_entry", "message", "message_done"}


@scene
def hourly_estimate(pit):
    pit.open("AR1")
    return read_float, {"amount": Decimal(25_000), "table": "AR1"}


@scene
def incident(pit):
    pit.open("AR1")
    return book.call_no_spin, {"cause": "ball_out", "table": "AR1", "signer": pit.signer("201")}


@scene
def confidential_report(pit):
    told = {"kind": "cheating", "account": "Signals to a player", "in_confidence": True}
    return book.report_incident, {**told, "signer": pit.signer("301")}


@scene
def watch_entry(pit):
    return write_note, {"kind": "observation", "account": "A quiet hour", "table": "AR1"}


@scene
def message(pit):
    return book.write_message, {"text": "The lamp flickers", "pit": pit.pit(), "to_role": "surveillance"}


@scene
def message_done(pit):
    return book.deal_with, {"note": "Mended", "message": desk.write(pit, "The lamp flickers")}
