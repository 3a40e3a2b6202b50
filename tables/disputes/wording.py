"""A case in words, the same on its page, in its PDF and in a report."""

from tables.disputes.cases import Case
from tables.disputes.models import Level, Stage


def rules_answer(case: Case) -> str:
    """`7,200.00 returned`."""
    if case.check is None or case.check.due is None:
        return ""
    if case.check.returned is not None:
        return f"{case.currency.show(case.check.returned)} returned"
    # One saved before that was kept knows only the amount that it was asked for.
    return f"{case.currency.show(case.check.due)} {case.check.terms}"


def rules_finding(case: Case) -> str:
    check, show = case.check, case.currency.show
    if check is None:
        return ""
    if check.due is None:
        return f"The play broke a rule, so nothing is due by the rules. {check.notes}"
    if check.recorded is None:
        return f"{rules_answer(case)}. The check does not say what was paid."
    gap = check.recorded - check.due
    found = f"{show(abs(gap))} too {'much' if gap > 0 else 'little'}" if gap else "correctly"
    return f"{rules_answer(case)}. The dealer paid {found}."


def standing(case: Case) -> str:
    """`Upheld by the pit boss, by the rules: 7,200.00 returned. Paid 850.00 at the table.`"""
    show, said = case.currency.show, []
    if decision := case.decision:
        by = "a manager" if decision.level == Level.MANAGER else f"the {decision.get_level_display().lower()}"
        answer = f" By the rules: {rules_answer(case)}." if _follows_the_check(case) else ""
        said.append(f"{decision.get_outcome_display()}, decided by {by}.{answer}")
    elif case.stage == Stage.OPEN:
        sent = case.level == Level.REGULATOR
        said.append("Sent to the regulator." if sent else f"Unsettled, with the {case.level.label.lower()}.")
    said += [
        f"Paid {show(each.record.amount)} {each.get_paid_at_display().lower()}."
        for each in case.decisions
        if each.record.amount
    ]
    said += [f"A bet of {show(case.held)} is held."] if case.held else []
    said += ["The player asks for the regulator."] if case.asked_at else []
    said += ["Still to be written up."] if case.stage == Stage.SETTLED else []
    return " ".join(said)


def _follows_the_check(case: Case) -> bool:
    """And not an earlier one, which a later check has taken the place of."""
    decision, check = case.decision, case.check
    return bool(decision and check and decision.by_the_rules and decision.payout_check_id == check.pk)
