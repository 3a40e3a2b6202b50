from casino.records.models.attachments import Attachment, AttachmentWithdrawal
from casino.records.models.drafts import Draft, HeldFile
from casino.records.models.journal import Head, JournalEntry, SetupChange
from casino.records.models.notices import Acknowledgement, Notice, NoticeStanding
from casino.records.models.readers import ClosedTo, VisitorRead
from casino.records.models.records import (
    Body,
    Book,
    Line,
    Override,
    PieceLine,
    Record,
    Signature,
    Standing,
    Status,
    Void,
    in_effect,
)
from casino.records.models.reports import Archive, Print, Revision
from casino.records.models.restores import LostSerials, Restore

__all__ = [
    "Acknowledgement",
    "Archive",
    "Attachment",
    "AttachmentWithdrawal",
    "Body",
    "Book",
    "ClosedTo",
    "Draft",
    "Head",
    "HeldFile",
    "JournalEntry",
    "Line",
    "LostSerials",
    "Notice",
    "NoticeStanding",
    "Override",
    "PieceLine",
    "Print",
    "Record",
    "Restore",
    "Revision",
    "SetupChange",
    "Signature",
    "Standing",
    "Status",
    "VisitorRead",
    "Void",
    "in_effect",
]
