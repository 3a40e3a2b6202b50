from tables.disputes.operations.deciding import decide
from tables.disputes.operations.escalating import ask_for_regulator, escalate, send_to_regulator
from tables.disputes.operations.recording import open_dispute, write_up
from tables.disputes.operations.settings import set_inspector_limit, set_times

__all__ = [
    "ask_for_regulator",
    "decide",
    "escalate",
    "open_dispute",
    "send_to_regulator",
    "set_inspector_limit",
    "set_times",
    "write_up",
]
