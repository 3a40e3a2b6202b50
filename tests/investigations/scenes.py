from surveillance.cases import operations
from tests.investigations.office import Office
from tests.records.scenes import scene

AT_ONCE = {"case", "case_entry", "case_conclusion", "alarm_reason"}


def _about(pit):
    return {"staff": [pit.person("301")], "forms": [pit.open("AR1")]}


@scene
def case(pit):
    return operations.open_case, {"title": "Late bets", "account": "On camera 4", **_about(pit)}, "501"


@scene
def case_entry(pit):
    return operations.add_to_case, {"note": "And again", "case": Office(pit).open().pk, **_about(pit)}, "501"


@scene
def case_conclusion(pit):
    found = {"conclusion": "Dismissed", "outcome": "proved", "signer": pit.signer("701")}
    return operations.conclude_case, {**found, "case": Office(pit).open().pk}, "501"


@scene
def alarm_reason(pit):
    alarm = Office(pit).alarm(text="The house lost more than luck explains.")
    given = {"reason": "One high roller", "alarm": alarm, "signer": pit.signer("501")}
    return operations.explain_alarm, given, "501"
