"""Something that a person can submit. One declaration gives its page, its API route and their roles."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, ClassVar

from django.db.models import Model
from django.http import HttpRequest
from rest_framework import serializers

from casino.house.models import Currency, Player, Staff
from casino.house.roles import Roles
from casino.records.models import Record
from casino.records.operations import Operation, OperationContext, Paper, refresh
from casino.records.record_types import SubmissionLink
from casino.refusals import Invalid, Refused
from casino.registry import Registry
from casino.web import staleness
from casino.web.fields import MomentField
from casino.web.staleness import Given, Watched, Watcher
from casino.web.unusual import Check, Question, Unusual

# Those that have a page at /do/<code>/. All are here once the URLconf has been imported.
SUBMISSIONS: Registry["Submission"] = Registry()
MOST_IN_A_ROUND = 20


@dataclass(frozen=True)
class Proposal:
    """A button that fills these fields and sends the page in one tap."""

    label: str
    values: Mapping[str, Any]
    detail: str = ""


@dataclass
class PageOptions:
    """How a submission's page looks for one subject. Values are as the API takes them.

    None of it is enforced: the operation checks its own rules.
    """

    heading: str = ""
    # Lines above the fields, as (label, text).
    facts: list[tuple[str, str]] = field(default_factory=list)
    # Sentences that stand out above the form.
    warnings: list[str] = field(default_factory=list)
    # Whom it is about. Their bar and their marks join the warnings.
    player: Player | None = None
    initial: dict[str, Any] = field(default_factory=dict)
    # Fields that do not apply here. They are neither shown nor sent.
    omit: set[str] = field(default_factory=set)
    # Fields that are seldom needed, folded away until they hold a value or an error.
    folded: set[str] = field(default_factory=set)
    # Fields that only a form entered late needs. They are folded away with the paper's number and time.
    on_paper: set[str] = field(default_factory=set)
    # Fields that go above the proposals, because they are filled before one is tapped.
    leading: set[str] = field(default_factory=set)
    # Fields that are optional elsewhere, but that the operation will want here.
    needed: set[str] = field(default_factory=set)
    # A field's options, as (value, label), in place of its own.
    choices: dict[str, Sequence[tuple[Any, str]]] = field(default_factory=dict)
    # What amounts and pieces are in.
    currency: Currency | None = None
    # For a field of pieces: the values to draw a row for, in minor units. By default, all active ones.
    rows: dict[str, Sequence[int]] = field(default_factory=dict)
    # For a field of pieces: the values that need a figure. Enter passes over any other row.
    to_count: dict[str, Collection[int]] = field(default_factory=dict)
    # For a field of pieces: what should be there, shown beside what is typed. Never for a blind count.
    expected: dict[str, Mapping[int, int]] = field(default_factory=dict)
    # For a list of texts: how many boxes to draw.
    boxes: dict[str, int] = field(default_factory=dict)
    proposals: list[Proposal] = field(default_factory=list)
    # What the PIN stands for, where that is not plain. It goes under the keypad.
    about_the_pin: str = ""
    # Hides running totals, where a second person has to reach the total alone.
    no_totals: bool = False
    # It is for a form kept on paper, whose number and time then come first.
    from_paper: bool = False

    def prefixed(self, prefix: str) -> "PageOptions":
        """As a control reads it, whose input's name has this before its field's."""
        named = ("initial", "choices", "rows", "to_count", "expected", "boxes")
        keyed: dict[str, Any] = {
            name: {prefix + key: value for key, value in getattr(self, name).items()} for name in named
        }
        return replace(self, **keyed, needed={prefix + name for name in self.needed})


def correction_page(record: Record, initial: dict[str, Any]) -> PageOptions:
    """For a form that is entered again in place of one in effect."""
    return PageOptions(
        heading=f"Correct {record}",
        facts=[("Was", record.summary), ("Signed by", "a manager and a witness")],
        currency=record.currency,
        initial=initial,
        needed={"reason"},
        omit={"paper_number", "happened_at"},
    )


class Submission:
    """Subclass it in a folder's `submissions`. The docstring describes the route in the API's schema."""

    # The page is /do/<code>/ and the route is POST /api/v1/<path>/. Neither ever changes.
    code: ClassVar[str]
    path: ClassVar[str]
    # One whose page is a view of its own has no code. It gives a name for the API's description instead.
    schema_name: ClassVar[str]
    # Its group in that description, where that is not the group of the routes around it.
    tag: ClassVar[str] = ""
    title: ClassVar[str]
    button: ClassVar[str] = "Submit"
    # Called with the valid input as keyword arguments. Its roles are the page's and the route's.
    operation: ClassVar[Operation[..., Any]]
    Input: ClassVar[type[serializers.Serializer]]
    # Fields that the page takes from its URL, and asks for first if they are not there.
    subject: ClassVar[tuple[str, ...]] = ()
    # Fields that the URL may give. The page carries them along unseen.
    carried: ClassVar[tuple[str, ...]] = ()
    # Every page declares `acts_on` or `edits`, or both, and is refused if that state changed after its GET.
    # `acts_on = ()` says that it only adds something, or that its operation refuses it whenever it is stale.
    acts_on: ClassVar[Sequence[Watcher]]
    # The page starts from the present values of this model's rows, and saves them all.
    edits: ClassVar[type[Model] | None] = None
    # How the page tells an unusual figure, by field. An amount or pieces not listed are unusual above
    # par. None, for a field or for the whole submission, asks nothing; nor does a page that `edits`.
    usual: ClassVar[Mapping[str, Check | None] | None] = {}
    # It can be entered late from paper, and so also takes `paper_number` and `happened_at`.
    on_paper: ClassVar[bool] = False
    # Nothing typed is kept in the browser. A count with a `signer` is kept on the server, behind that PIN.
    blind: ClassVar[bool] = False
    # Nothing typed is kept, in the browser or on the server.
    private: ClassVar[bool] = False
    # With a heading, several can be written on one page, /do/<code>/round/. That takes a single `subject`.
    round_title: ClassVar[str] = ""
    # In a round, one is left out by typing nothing in it. Otherwise each has a tick.
    round_is_typed: ClassVar[bool] = False
    # Fields that a round asks for once.
    once_a_round: ClassVar[tuple[str, ...]] = ()
    # Sent with no network, it is kept in the browser, and the next page sends it. Only for a submission that
    # takes no PIN, and that is refused or is still right when it arrives hours late.
    outlasts_page: ClassVar[bool] = False
    # A template of what has to come first. It gets `given`, and is shown above the form or for a refusal.
    checklist: ClassVar[str] = ""
    # How the API answers when the operation returns something other than records.
    Output: ClassVar[type[serializers.BaseSerializer] | None] = None
    # Some who may submit it may not read its record, and the API answers them with a receipt.
    may_answer_receipt: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if "code" in vars(cls):
            cls.schema_name = cls.code
            SUBMISSIONS[cls.code] = cls()

    @property
    def roles(self) -> Roles:
        return self.operation.roles

    @property
    def is_secret(self) -> bool:
        return self.blind or self.private

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        """`given` holds the subject, and what is carried, as rows. A refusal here replaces the page."""
        return PageOptions()

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        """For a form from paper, where how things stand now would be beside the point."""
        return self.page_options(staff, given)

    def watched(self, staff: Staff, given: Given) -> list[Watched]:
        """The state that the page acts on, as it is now."""
        watched = [each for watcher in getattr(self, "acts_on", ()) for each in watcher(given)]
        if self.edits is None:
            return watched
        subject = {name: given[name] for name in (*self.subject, *self.carried) if name in given}
        try:
            initial = self.page_options(staff, subject).initial
        except Refused:
            return watched
        return [*watched, *staleness.first_values(self.edits, subject, self.Input().fields, initial)]

    def stamp(self, staff: Staff, given: Given) -> str:
        """What a page that is drawn now carries, to give back to `submit` as `drawn_from`."""
        return staleness.stamp(self.watched(staff, given))

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        """What to offer when the URL lacks this part of the subject. None for the field's own options."""
        return None

    def alternatives(self, given: Mapping[str, Any]) -> Sequence[SubmissionLink]:
        """What to do instead, when `page_options` refuses."""
        return []

    def for_request(self, request: HttpRequest) -> "Submission":
        """The API calls this first, for the few that need the request itself."""
        return self

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Any:
        work: Callable[..., Any] = self.operation
        return work(ctx, **data)

    def after(self, answer: Any) -> str | None:
        """The URL to go on to. None for the usual: a pending record's page, else where they came from."""
        return None

    def serializer(self) -> type[serializers.Serializer]:
        return _serializer(type(self))  # type: ignore[arg-type]

    def submit(
        self,
        *,
        by: Staff,
        key: str,
        data: Mapping[str, Any],
        drawn_from: str = "",
        questions: Sequence[Question] = (),
    ) -> Any:
        """Do it, given input that `serializer()` has found valid. Only a page gives the last two."""
        # The operation would ask too, but `perform` may read a file or reach another machine before it.
        self.operation.require_pin(by, data)
        guard = partial(self._guard, by, data, drawn_from, questions)
        data = dict(data)
        number, happened_at = data.pop("paper_number", ""), data.pop("happened_at", None)
        if bool(number) != bool(happened_at):
            lacking = "happened_at" if number else "paper_number"
            raise Invalid("A form from paper needs both its paper number and its time.", field=lacking)
        paper = Paper(number, happened_at) if number else None
        return self.perform(OperationContext(by, key, paper=paper, guard=guard), data)

    @contextmanager
    def _guard(
        self, by: Staff, sent: Given, drawn_from: str, questions: Sequence[Question]
    ) -> Iterator[None]:
        if drawn_from:
            refresh(list(sent.values()), set())
            staleness.check(drawn_from, self.watched(by, sent), sent=sent, viewer=by)
        yield
        # This rolls the work back. The work runs first, so that nobody confirms a figure only to be refused.
        if questions:
            raise Unusual(questions)


@cache
def _serializer(submission: type[Submission]) -> type[serializers.Serializer]:
    extra: dict[str, Any] = {"__doc__": None}
    if submission.on_paper:
        extra["paper_number"] = serializers.CharField(max_length=30, required=False, allow_blank=True)
        extra["happened_at"] = MomentField(label="Time on the paper", required=False)
    own_name = submission.Input.__name__
    if own_name != "Input" and not hasattr(submission, "code"):
        return type(own_name, (submission.Input,), extra)
    return type(submission.schema_name.title().replace("-", ""), (submission.Input,), extra)
