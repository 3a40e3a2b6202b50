from casino.house.roles import COMPLIANCE, PIT_LEADERS, PLAYER_READERS, RESULT_READERS, Role
from casino.records.models import Record
from casino.records.record_types import NoteType
from casino.records.slots import MANAGER, SignatureSlot
from tables.welfare.models import BankrollLink, Conversation, ExclusionForm, ReturnInterview, WatchListing

WELFARE, WATCH_LIST = "Welfare", "Watch list"
CARERS = PIT_LEADERS | COMPLIANCE
LIST_KEEPERS = CARERS | {Role.SURVEILLANCE}
CARER = SignatureSlot("carer", "Spoke to the player", CARERS, approval=True)
LIST_KEEPER = SignatureSlot("list_keeper", "Signed by", LIST_KEEPERS, approval=True)


class WelfareType(NoteType):
    register = WELFARE
    readers = RESULT_READERS
    is_open_to_visitors = False
    on_players_page = True
    takes_files = True
    slots = (CARER,)


class ExclusionFormType(WelfareType):
    code = "exclusion_form"
    title = "Self-exclusion form"
    body = ExclusionForm
    signed_on_paper_by = "The player"

    def advice(self, record: Record) -> str:
        is_filed = record.attachments.filter(withdrawal=None).exists()
        return (
            "" if is_filed else "Print this for the player to sign, and attach a photo of the signed paper."
        )


class ReturnInterviewType(WelfareType):
    code = "return_interview"
    title = "Return interview"
    body = ReturnInterview
    slots = (MANAGER,)
    instead_of_void = "If they are to stay out, enter a new self-exclusion."


class ConversationType(WelfareType):
    code = "welfare_conversation"
    title = "Welfare conversation"
    body = Conversation


class MarkType(NoteType):
    register = WATCH_LIST
    readers = PLAYER_READERS
    is_open_to_visitors = False
    on_players_page = True
    slots = (LIST_KEEPER,)


class WatchListingType(MarkType):
    code = "watch_listing"
    title = "Watch list entry"
    body = WatchListing
    takes_files = True


class BankrollLinkType(MarkType):
    code = "bankroll_link"
    title = "Bankroll link"
    body = BankrollLink
