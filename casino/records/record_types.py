"""A record type declares one of the pit's forms: its columns, who signs and reads it, and what follows."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

from django.db.models import Model
from django.dispatch import Signal

from casino.house import rows
from casino.house.models import House, Shift, Staff
from casino.house.roles import RESULT_READERS, VISITORS, Roles
from casino.records.models import Body, Line, Record
from casino.records.models.readers import ClosedTo
from casino.records.slots import INSPECTOR, MANAGER, VOIDER, WITNESS, SignatureSlot
from casino.refusals import Forbidden, Invalid, Refused
from casino.registry import Registry

RECORD_TYPES: Registry["RecordType"] = Registry()
BodyRow = TypeVar("BodyRow", bound=Body)
LineRow = TypeVar("LineRow", bound=Line)


class SubmissionLink(NamedTuple):
    """A link to a submission's page."""

    code: str
    label: str
    params: Mapping[str, Any]


class RecordType:
    """Subclass it in a folder's `record_types`. Hooks run inside the operation's journal entry."""

    # Stored with every record and offered by the API, so it never changes.
    code: ClassVar[str]
    title: ClassVar[str]
    # The register that lists it.
    register: ClassVar[str]
    readers: ClassVar[Roles]
    # It is of a closed register. It can be closed to its subjects, and no other form may refer to it.
    is_closed: ClassVar[bool] = False
    # Its body has a `player`, on whose page it is listed.
    on_players_page: ClassVar[bool] = False
    body: ClassVar[type[Body] | None] = None
    lines: ClassVar[tuple[type[Line], ...]] = ()
    # Lines that only tie it to other rows, and are never shown.
    unshown_lines: ClassVar[tuple[type[Line], ...]] = ()
    # Text columns of its header, body or lines into which the product writes names, for the filters.
    staff_named_in: ClassVar[Sequence[str]] = ()
    tables_named_in: ClassVar[Sequence[str]] = ()
    # The columns of chips, plaques or notes that it has, by part, with their headings.
    parts: ClassVar[Mapping[str, str]] = {}
    amount_label: ClassVar[str] = "Amount"
    # Values of its body's `outcome` under which its amount is in no total.
    uncounted_outcomes: ClassVar[Sequence[str]] = ()
    # Whatever its slots admit, it is signed only by those who may read it.
    signed_by_readers: ClassVar[bool] = False
    # Only those who may read it sign its void.
    voided_by_readers: ClassVar[bool] = True
    slots: ClassVar[Sequence[SignatureSlot]] = ()
    correction_slots: ClassVar[Sequence[SignatureSlot]] = (MANAGER, WITNESS)
    # Nobody else signs until the first slot is filled.
    first_signs_first: ClassVar[bool] = False
    # It changes no result, so it needs no manager after the day's sign-off. It still revises the reports.
    housekeeping: ClassVar[bool] = False
    # Results are read from it and no row refers to it, so it can be moved to another period.
    moves: ClassVar[bool] = False
    void_is_exception: ClassVar[bool] = True
    # The kind of alert that it raises, where its body's `kind` decides how grave that is.
    alert_kind: ClassVar[str] = ""
    # False for one that the product works out, which nobody could fill in on paper.
    has_blank: ClassVar[bool] = True
    # What its blank asks for after the time. By default every column, even those that the product works out.
    blank_asks: ClassVar[Sequence[str]] = ()
    # The columns of pieces on its blank, and whether that has its lines. By default, all that it has.
    blank_parts: ClassVar[Mapping[str, str] | None] = None
    blank_has_lines: ClassVar[bool] = True
    # Headings on its blank, each over lines to write on.
    blank_passages: ClassVar[Sequence[str]] = ()
    # Photos and PDFs can be attached to it. Never for a blind count or a seal, which a photo would give away.
    takes_files: ClassVar[bool] = False
    # Someone with no PIN who signs the printed form, such as `Player`.
    signed_on_paper_by: ClassVar[str] = ""
    # What to do about a mistake once it is in effect. None means that it can simply be voided.
    instead_of_void: ClassVar[str | None] = "It records something that was done. Enter a new form to undo it."

    def __init_subclass__(cls) -> None:
        if "code" in vars(cls):
            RECORD_TYPES[cls.code] = cls()

    @property
    def models(self) -> list[type[Body | Line]]:
        return [model for model in (self.body, *self.lines) if model]

    @property
    def is_open_to_visitors(self) -> bool:
        """By default, what a day's report may hold."""
        return self.readers >= RESULT_READERS

    def is_read_by(self, staff: Staff) -> bool:
        return staff.holds(self.readers) or (staff.holds(VISITORS) and self.is_open_to_visitors)

    def slots_in(self, house: House) -> Sequence[SignatureSlot]:
        small = house.signers == House.Signers.SMALL
        return [slot for slot in self.slots if not (small and slot is INSPECTOR)]

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        """One person may take back what nobody has signed. Anything else takes two."""
        return (VOIDER, WITNESS) if record.signatures.exists() else (VOIDER,)

    def why_no_override(self, record: Record, place: str) -> str:
        """Empty, unless nobody but the person named can fill that slot."""
        return ""

    def is_settled(self, record: Record) -> bool:
        """Whether later forms rest on this one's figures, so that changing it takes a manager."""
        return False

    def touches(self, record: Record) -> Sequence[Shift]:
        """The shifts whose reports change with this record."""
        return [record.shift] if record.shift else []

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        """What else its page offers to do with it now, besides signing, voiding and printing."""
        return []

    def advice(self, record: Record) -> str:
        """What its page says has to be done before it is signed, if anything."""
        return ""

    def case_page(self, record: Record, viewer: Staff | None = None) -> str | None:
        """The URL of a page that shows it with its related records, if there is one for this viewer."""
        return None

    def mask(self, lines: Sequence[Line]) -> None:
        """Mask whatever may not be seen yet, on these unsaved copies of its records' lines."""

    def check_signature(self, record: Record, place: str, staff: Staff | None) -> None:
        """Refuse here what a slot's roles cannot say. `staff` is None if nobody is available."""

    def on_effect(self, record: Record) -> None:
        """Its last slot has been filled. A refusal here refuses that signature."""

    def on_correction(self, record: Record, replaced: Record) -> None:
        """It has taken effect in place of a record that was in effect."""
        raise Refused(f"{replaced} cannot be corrected.")

    def on_move(self, record: Record, moved: Record, instead: Mapping[Model, Model]) -> None:
        """It has been written in place of `moved`, naming these rows instead."""

    def on_abandon(self, record: Record) -> None:
        """It has been voided before taking effect."""

    def on_correction_abandoned(self, record: Record) -> None:
        """A correction has been voided before taking effect, so what it would have replaced stands."""

    def on_void(self, record: Record) -> None:
        """It has been voided after taking effect."""


class NoteType(RecordType):
    """A record that is of no shift, and so in no day's report. A later one puts a mistake right."""

    housekeeping = True
    has_blank = False
    instead_of_void: ClassVar[str | None] = "Write another that puts it right."


def record_type_of(record: Record) -> RecordType:
    return RECORD_TYPES[record.form]


def home_of(record: Record) -> str:
    return record_type_of(record).case_page(record) or record.get_absolute_url()


def readable_by(staff: Staff) -> list[str]:
    """By their roles. For whole records, `closed_to` rules some of these out."""
    return [code for code, each in RECORD_TYPES.items() if each.is_read_by(staff)]


def closed_forms() -> list[str]:
    return [code for code, each in RECORD_TYPES.items() if each.is_closed]


def closed_to(staff: Staff) -> list[int]:
    """The ids of the records that are about this person, and so closed to them."""
    return [each.record_id for each in rows.where(ClosedTo, staff_id=staff.pk)]


def may_read(staff: Staff, record: Record) -> bool:
    audience = RECORD_TYPES[record.audience]
    return audience.is_read_by(staff) and not (audience.is_closed and record.pk in closed_to(staff))


def may_sign(staff: Staff, record: Record) -> bool:
    is_closed = record_type_of(record).signed_by_readers and RECORD_TYPES[record.audience].voided_by_readers
    return not is_closed or may_read(staff, record)


def body_of(record: Record, model: type[BodyRow]) -> BodyRow:
    return rows.by_key(model, record.pk)


def lines_of(record: Record, model: type[LineRow]) -> list[LineRow]:
    return list(model._default_manager.filter(record=record).order_by("pk"))


def check_readable(staff: Staff, record: Record) -> None:
    if not may_read(staff, record):
        raise Forbidden("Your role may not see that form.")


def check_may_refer_to(staff: Staff, record: Record, *, field: str) -> None:
    """Whoever reads the form that refers to it would learn of it."""
    check_readable(staff, record)
    if RECORD_TYPES[record.audience].is_closed:
        raise Invalid(f"{record} is in a closed register, so no other form can refer to it.", field=field)


# Sent with a `record`. A receiver answers True if a form of its own rests on that one's figures.
settled_requested = Signal()


def is_settled(record: Record) -> bool:
    if record_type_of(record).is_settled(record):
        return True
    return any(answer for _, answer in settled_requested.send(None, record=record))
