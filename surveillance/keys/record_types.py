from casino.house.roles import FLOAT_READERS, PIT_LEADERS, WORKERS, Role
from casino.records import journal, notices
from casino.records.models import Record
from casino.records.record_types import RecordType, body_of
from casino.records.slots import SignatureSlot
from casino.refusals import Refused
from surveillance.keys import queries
from surveillance.keys.models import Key, KeyLine, KeyMovement

KEY_READERS = FLOAT_READERS | {Role.COUNT_TEAM}
KEEPER = SignatureSlot(
    "key_keeper", "Keeper of the keys", PIT_LEADERS | {Role.SURVEILLANCE, Role.CASHIER}, approval=True
)
BEARER = SignatureSlot("key_bearer", "Carried by", WORKERS, approval=True)


class KeyFormType(RecordType):
    register = "Keys"
    readers = KEY_READERS
    body = KeyMovement
    lines = (KeyLine,)
    slots = (BEARER, KEEPER)
    housekeeping = True
    void_is_exception = False
    blank_asks = ("Member of staff",)
    instead_of_void = "Enter the key's next movement."

    def why_no_override(self, record: Record, place: str) -> str:
        return f"Void {record}, and write it again with the right name."


class KeyIssueType(KeyFormType):
    code = "key_issue"
    title = "Key issue"

    def on_effect(self, record: Record) -> None:
        """Another form may have been signed while this waited."""
        keys, to = _moved_by(record), body_of(record, KeyMovement).staff
        queries.check_may_go_out(keys, to)
        for key in keys:
            journal.put(key, holder=to, last_form=record)


class KeyReturnType(KeyFormType):
    code = "key_return"
    title = "Key return"

    def on_effect(self, record: Record) -> None:
        """A key is never kept out for being in the wrong hands, but that is an exception."""
        queries.check_are_out(keys := _moved_by(record))
        bearer = body_of(record, KeyMovement).staff
        passed_on = [key for key in keys if key.holder != bearer]
        if passed_on and (why := queries.why_may_not_hold(passed_on, bearer)):
            text = f"A key came back in the wrong hands, on {record}. {why}"
            notices.raise_exception("key_out", text, record=record)
        for key in keys:
            if key.last_form and not record.paper_number and key.last_form.pk > record.pk:
                raise Refused(f"{key} has come back and gone out again since {record} was written. Void it.")
            journal.put(key, holder=None, last_form=record)


def _moved_by(record: Record) -> list[Key]:
    return queries.moved_last_on(queries.keys_on(record), record.happened_at if record.paper_number else None)
