from casino.house.roles import RESULT_READERS
from casino.records.record_types import NoteType
from casino.records.slots import OFFICER
from tables.licences.models import Licence


class LicenceType(NoteType):
    """Never void, or someone whose licence had lapsed would have none recorded, and be posted again."""

    code = "staff_licence"
    title = "Staff licence"
    register = "Licences"
    readers = RESULT_READERS
    body = Licence
    slots = (OFFICER,)
    takes_files = True
    instead_of_void = "Enter the licence again, as it should be."
