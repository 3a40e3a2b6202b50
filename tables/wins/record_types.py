from collections.abc import Sequence

from casino.house.roles import PIT_DESK, PLAYER_READERS
from casino.records.models import Record
from casino.records.record_types import NoteType, SubmissionLink
from casino.records.slots import SignatureSlot
from tables.wins import queries
from tables.wins.models import WinAnswer, WinCheck

PIT = SignatureSlot("for_the_pit", "For the pit", PIT_DESK, approval=True)


class WinType(NoteType):
    register = "Wins confirmed"
    readers = PLAYER_READERS
    on_players_page = True
    instead_of_void = "Ask the pit again."


class WinCheckType(WinType):
    code = "win_check"
    title = "Win check"
    body = WinCheck
    amount_label = "Chips brought"

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        return (
            []
            if queries.answer_to(record)
            else [SubmissionLink("win-answer", "Answer", {"question": record.pk})]
        )


class WinAnswerType(WinType):
    code = "win_answer"
    title = "Answer on a win"
    body = WinAnswer
    slots = (PIT,)
