from tables.logbook.operations.incidents import call_no_spin, note_error, report_incident, reshuffle
from tables.logbook.operations.messages import deal_with, write_message

__all__ = ["call_no_spin", "deal_with", "note_error", "report_incident", "reshuffle", "write_message"]
