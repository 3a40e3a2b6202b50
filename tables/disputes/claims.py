"""Whether a decision's outcome and payment agree with what was claimed."""

from tables.disputes.cases import Case
from tables.disputes.models import DisputeDecision

Outcome = DisputeDecision.Outcome
HeldTo = DisputeDecision.HeldTo


def outcome_by_the_rules(case: Case, claimed: int | None) -> Outcome:
    if not case.shortfall:
        return Outcome.REJECTED
    return Outcome.PARTLY if case.shortfall < (claimed or 0) else Outcome.UPHELD


def disagreement(case: Case, *, claimed: int | None, outcome: str, total: int, held_to: str) -> str:
    """In a sentence, or blank if they agree. `total` is all that its decisions pay, this one included."""
    show = case.currency.show
    if not claimed or outcome == Outcome.REJECTED:
        return ""
    if total == case.shortfall and outcome == outcome_by_the_rules(case, claimed):
        return ""
    # A claim may or may not count a held bet, which the player gets back besides any payment.
    given = case.given("held")
    held = given[-1].held if given and held_to in (HeldTo.PLAYER, HeldTo.SHARED) else 0
    claim, pays = f"the claim of {show(claimed)}", f"and this comes to {show(total)}"
    if outcome == Outcome.UPHELD and not claimed - held <= total <= claimed:
        return f"Upheld means that {claim} is paid in full, {pays}."
    if outcome == Outcome.PARTLY and not (total < claimed and total + held):
        return f"Partly upheld means that part of {claim} is paid, {pays}."
    if total > claimed:
        return f"Goodwill goes no higher than {claim}, {pays}."
    return ""
