"""What the cash desk's forms share: their till, their gaming day, and a payment by a method."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from casino.house.models import Currency, Player
from casino.house.queries import clock_day, minor
from casino.house.roles import MANAGERS
from casino.records import journal
from casino.records.issuing import RecordScope, original_of, paper_of
from casino.records.models import Record, Status
from casino.records.moments import Moment
from casino.records.operations import OperationContext
from casino.records.queries import pending
from casino.records.slots import MANAGER, SignatureSlot
from casino.refusals import Forbidden, Invalid, Refused
from casino.rules import money
from floats.ledger.models import Books
from floats.ledger.queries import desk_day, open_books
from floats.tills.models import Method, Payment, Till
from floats.tills.queries.counts import OPENING_BALANCE, moment_of
from floats.tills.queries.holders import till_used
from floats.tills.queries.players import failure_of, logged_on, uses_of
from floats.tills.queries.tills import all_tills, limits_of
from floats.tills.transfers.desk import payment_of
from tables.floor.queries.periods import describe_moment, furthest_shift, scope_at
from tables.players.models import DeskMovement


@dataclass(frozen=True)
class DeskScope:
    """Where and when a form's money moved. A correction or a reissue keeps its first version's."""

    scope: RecordScope
    moment: Moment
    day: date
    # By the clock, for the cash log.
    cash_day: date
    # None unless the books were open then.
    books: Books | None
    # The version whose money this is, if it is no new movement.
    was: Record | None

    @property
    def is_live(self) -> bool:
        """The money moves now."""
        return self.was is None and self.moment.entered_at is None

    def require_books(self) -> Books:
        if self.books is None:
            opened = describe_moment(open_books().counted_at)
            raise Invalid(
                f"That is before the opening balance, which was counted at {opened}.", field="happened_at"
            )
        return self.books


def desk_scope(ctx: OperationContext, replaces: Record | None = None, *, form: str = "") -> DeskScope:
    if replaces and replaces.form != form:
        raise Invalid("That is another kind of form.", field="replaces")
    if replaces and replaces.status == Status.PENDING:
        raise Refused(f"{replaces} is not in effect, so there is nothing to correct.", field="replaces")
    paper, entry = paper_of(ctx, replaces), journal.current().number
    is_correction = replaces is not None and replaces.status == Status.IN_EFFECT
    was = (
        replaces
        if replaces and (is_correction or (not paper and original_of(replaces).standing.effect_entry))
        else None
    )
    if was:
        is_over = was.status == Status.VOID and was.shift is not None and was.shift.day.signed_off is not None
        scope, payment = RecordScope(was.shift, late=is_over), payment_of(was)
        moment = Moment(ctx.paper.happened_at, entry, ctx.now) if ctx.paper else moment_of(was)
        logged = logged_on(was)
        cash_day = logged[0].cash_day if logged else clock_day(moment.at)
        day = payment.day if payment else cash_day
    elif paper:
        scope, moment = scope_at(ctx, replaces=replaces), Moment(paper.happened_at, entry, ctx.now)
        day = cash_day = clock_day(paper.happened_at)
    else:
        # The cash desk also works while no day is open.
        scope, moment = RecordScope(furthest_shift()), Moment(ctx.now, entry)
        day, cash_day = desk_day(ctx.now), clock_day(ctx.now)
    books = Books.find()
    return DeskScope(
        scope, moment, day, cash_day, books if books and moment.follows(books.moment) else None, was
    )


def payment_at(ctx: OperationContext, at: DeskScope, named: Till | None) -> Payment:
    """In the till that is named, or else the author's own, or else the main one. None with closed books."""
    if at.books is None:
        # What follows an opening balance is posted once that has been signed.
        is_opening = Books.find() is None and pending().filter(audience=OPENING_BALANCE).exists()
        return Payment(till=all_tills()[0] if is_opening else None, day=at.day)
    if named:
        _check_may_use(ctx, at, named)
        return Payment(till=named, day=at.day, till_chosen=True)
    before = payment_of(at.was) if at.was else None
    if not (at.was and before and before.till):
        return Payment(till=till_used(ctx.by.pk, at.moment, at.books), day=at.day)
    if before.till_chosen or at.was.status != Status.VOID:
        return Payment(till=before.till, day=at.day, till_chosen=before.till_chosen)
    # A void form is left where it was when its cashier turns out to have held another till.
    return Payment(till=till_used(original_of(at.was).author_id, at.moment, at.books), day=at.day)


def _check_may_use(ctx: OperationContext, at: DeskScope, named: Till) -> None:
    if named.is_safe or not named.active:
        raise Invalid(
            f"Players are not served from {named.title}. Choose a till that is in use.", field="till"
        )
    if at.is_live and named.cashier_id not in (None, ctx.by.pk) and not ctx.by.holds(MANAGERS):
        raise Forbidden(f"{named.cashier} holds {named.title}. Use your own.", field="till")


@dataclass(frozen=True)
class Tender:
    """A sum, and how it was paid. With no method it is cash."""

    currency: Currency
    amount: int
    method: Method | None = None
    reference: str = ""
    fee: Decimal | None = None
    till: Till | None = None

    def line(self, ctx: OperationContext, at: DeskScope, *, repays: bool = False) -> Payment:
        """A reference is the same in any spacing or case. A payment that failed may come again to repay."""
        method, reference = self.method, "".join(self.reference.split()).upper()
        line = payment_at(ctx, at, self.till)
        line.method, line.reference = method, reference
        if method is None:
            if reference or self.fee:
                raise Invalid("Cash has no reference and no fee. Choose the method.", field="method")
            return line
        if not (method.active or at.was):
            raise Refused(f"{method} has been switched off. Ask a manager.", field="method")
        if not reference:
            raise Invalid(f"Give the reference that {method.provider} gave this payment.", field="reference")
        uses = uses_of(reference, method, besides=at.was)
        if first := next((each for each in uses if not (repays and failure_of(each))), None):
            text = (
                f"Reference {reference} of {method.provider} is already on {first}, by {first.author_name}."
            )
            raise Refused(f"{text} One payment is entered once.", field="reference")
        usual = money.percent_of(self.amount, Decimal(method.fee_percent))
        line.fee = (usual if self.fee is None else minor(self.fee, self.currency, field="fee")) or None
        if line.fee and line.fee > self.amount:
            raise Invalid("The fee cannot be more than the amount.", field="fee")
        return line


def log_line(
    at: DeskScope, player: Player | None, currency: Currency, amount: int, payment: Payment
) -> DeskMovement:
    """For the cash log. `amount` is negative where the desk pays."""
    return DeskMovement(
        player=player,
        cash_day=at.cash_day,
        currency=currency,
        amount=abs(amount),
        is_out=amount < 0,
        method=payment.method.name if payment.method else "",
    )


def approvals(*sums: tuple[Currency, int], is_past: bool) -> list[SignatureSlot]:
    """A paper or a reissue takes a manager, since it skips some checks and may restate a count."""
    if is_past:
        return [MANAGER]
    limits = ((limits_of(currency).manager_above, amount) for currency, amount in sums)
    return [MANAGER] if any(limit is not None and amount > limit for limit, amount in limits) else []
