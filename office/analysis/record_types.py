from casino.house.roles import OVERSIGHT
from casino.records.record_types import RecordType
from casino.records.slots import MANAGER
from office.analysis.models import MonthClose
from office.days.record_types import REGISTER


class MonthCloseType(RecordType):
    code = "month_close"
    title = "Month close"
    register = REGISTER
    readers = OVERSIGHT
    body = MonthClose
    slots = (MANAGER,)
    has_blank = False
    instead_of_void = "Correct the form that is wrong, which makes a new revision of the month's report."
