from collections.abc import Sequence

from casino.records.models import Record
from casino.records.record_types import SubmissionLink
from surveillance.log.models import WatchEntry
from tables.logbook.record_types import RestrictedType


class WatchType(RestrictedType):
    code = "watch_entry"
    title = "Surveillance note"
    register = "Surveillance log"
    body = WatchEntry
    alert_kind = "surveillance"
    instead_of_void = "Follow it up with a note that puts it right."

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        return [SubmissionLink("watch-note", "Follow up", {"follows": record.pk})]
