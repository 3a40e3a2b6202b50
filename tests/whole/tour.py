"""Every route of the product, and a busy house in which each of them has something to show.

A folder of tests takes part through any of these in its `routes.py`:
`dress(tour)` and `grow(tour, name)` add to the house; `subjects(tour)` gives what each of its entries is
about, by code; and `addresses(tour)` gives a real address for each of its routes that takes a parameter.
"""

import re
from decimal import Decimal
from urllib.parse import urlencode

from django.urls import get_resolver

from casino.house.models import Denomination, ShiftPattern
from casino.house.roles import Role
from casino.records.models import Notice, Record
from casino.web.actions import ACTIONS
from casino.web.submissions import SUBMISSIONS
from office.setup.operations.games import copy_game
from surveillance.cards import operations
from surveillance.cards.models import Pouch
from tables.floor.models import DropBox
from tables.payouts.queries import rules_at
from tests import worked_day
from tests.areas import every
from tests.audit.desk import NIGHT, UNDERPAID, Desk
from tests.copies import played_once
from tests.pit import DAY

TODAY = DAY.replace(day=15)
# One member of staff for each role, who holds no other.
PEOPLE = {
    Role.CASINO_MANAGER: "701",
    Role.DUTY_MANAGER: "601",
    Role.PIT_BOSS: "101",
    Role.INSPECTOR: "201",
    Role.DEALER: "301",
    Role.CHIPPER: "351",
    Role.CASHIER: "401",
    Role.SURVEILLANCE: "501",
    Role.COUNT_TEAM: "801",
    Role.AUDITOR: "901",
    Role.COMPLIANCE: "751",
    Role.VISITOR: "V1",
}
_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>|\(\?P<(\w+)>[^)]*\)")


def _walk(patterns, prefix):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from _walk(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def routes():
    """Like `/records/{pk}/`. The routes that stand for many pages are given page by page."""
    found = set()
    for route in _walk(get_resolver().url_patterns, "/"):
        found.add(re.sub(r"[\^$\\]", "", _PARAMETER.sub(lambda m: f"{{{m[1] or m[2]}}}", route)))
    found -= {"/do/{code}/", "/records/{pk}/do/{action}/"}
    found |= {f"/do/{code}/" for code in SUBMISSIONS}
    return found | {f"/records/{{pk}}/do/{action}/" for action in ACTIONS}


def _ask_the_areas(name, *arguments):
    answers = {}
    for area in every("routes"):
        if hasattr(area, name):
            answers |= getattr(area, name)(*arguments) or {}
    return answers


class Tour:
    """The worked day signed off, and then a second day with a table in every state."""

    def __init__(self, pit):
        self.pit = pit
        worked_day.play(pit)
        pit.at(15, 12)
        pit.start_day(TODAY)
        pit.house.add_person("751", Role.COMPLIANCE, name="Zawadi Mbise")
        pit.admit_visitor()
        for name in ("OPEN", "SHUT", "READY", "HELD"):
            pit.house.add_table(name)
        pit.house.add_table("CARDS", "blackjack")
        pit.issue_pouches("P-1", "P-2", "P-3", "P-4")
        pit.finish(
            operations.hold_pouch(pit.act("501"), pouch=Pouch.objects.get(number="P-4"), reason="Bent")
        )
        for name in ("AR1", "BJ1", "OPEN", "SHUT"):
            pit.open(name)
            pit.click(name, 500)
        self.opening = Record.objects.filter(form="opening").latest("pk")
        self.fill = pit.sign(pit.fill("AR1", {25: 80}, sign=False), "pit_boss", "101")
        pit.void(pit.fill("AR1", {25: 20}))
        pit.close("SHUT")
        pit.prepare("READY")
        pit.record_seals("HELD", "1", "2")
        pit.unseal("HELD", "1", "3")
        pit.unseal("HELD", "1", "3")
        self.begun = pit.open("AR2", sign=False, dealer=pit.person("303"))
        copy_game(pit.house.act, based_on="roulette", name="salon", currency=pit.house.currencies["USD"])
        pit.house.add_table("SEALED")
        pit.record_seals("SEALED", "5", "6")
        self.log = Desk(pit).audit(*NIGHT)
        Desk(pit).confirm(self.log, 3)
        self.corrected = Desk(pit).audit(UNDERPAID.replace(",170", ",340"), name="corrected.csv")
        _ask_the_areas("dress", self)

    def grow(self, name):
        """One more table in each kind of game, with a history, and more people."""
        pit = self.pit
        pit.house.add_person(f"3{name}", Role.DEALER)
        pit.issue_pouches(f"P-{name}")
        for table, game in ((f"R{name}", "roulette"), (f"B{name}", "blackjack")):
            pit.house.add_table(table, game)
            pit.open(table)
            pit.click(table, Decimal(100))
            pit.void(pit.fill(table, {25: 20}))
            pit.close(table)
            pit.put_to_bed(table)
            pit.soft_count(table, {100: 2})
            pit.open(table)
            pit.change_box(table)
            pit.fill(table, {25: 20}, sign=False)
        for _ in range(2):
            pit.click("OPEN", 100)
            pit.fill("OPEN", {25: 20})
        _ask_the_areas("grow", self, name)

    def subjects(self):
        """For each entry that needs any: what it is about."""
        pit = self.pit
        at = {"exchange": "SHUT", "float-return": "SHUT", "seal-placing": "SHUT", "opening": "READY"}
        at |= {"seal-removal": "SEALED", "seal-clearance": "HELD", "seals-setup": "NEW"}
        at |= {"card-check": "BJ1", "pouch-draw": "CARDS", "float-issue": "CARDS"}
        if "NEW" not in pit.house.tables:
            pit.house.add_table("NEW")
        usual = {
            "table": "OPEN",
            "pit": "Main",
            "log": self.log.pk,
            "game": "salon",
            "pouch": "P-4",
            "record": self.fill.pk,
            "box": pit.boxes("SHUT")[0].pk,
            "day": TODAY.isoformat(),
            "currency": "USD",
            "float": "2",
            "staff": "301",
            "shift": ShiftPattern.objects.first().pk,
            "denomination": Denomination.objects.first().pk,
            "drop_box": DropBox.objects.first().number,
        }
        special = {code: {"table": table} for code, table in at.items()}
        for code in ("confirm-findings", "dismiss-findings"):
            special[code] = {"findings": self.log.findings.get(line=4).pk}
        special["separate-finding"] = {"finding": self.corrected.findings.get().pk}
        special["correct-count"] = {"record": self.opening.pk}
        special["pouch-hold"] = {"pouch": Pouch.objects.get(table__name="BJ1").number}
        special |= _ask_the_areas("subjects", self)
        return {
            code: special[code] if code in special else {name: usual[name] for name in entry.subject}
            for code, entry in SUBMISSIONS.items()
        }

    def addresses(self):
        """A real address for every route."""
        subjects, pit = self.subjects(), self.pit
        keys = {
            "/board/": pit.table("OPEN").pk,
            "/payouts/": pit.table("OPEN").pk,
            "/api/v1/table-rules/": rules_at(pit.table("OPEN")).row.pk,
            "/audit/": self.log.pk,
            "/api/v1/round-logs/": self.log.pk,
            "/setup/staff/": pit.person("301").pk,
            "/waiting/": Notice.objects.latest("pk").pk,
            "/records/{pk}/do/override/": self.begun.pk,
        }
        found = _ask_the_areas("addresses", self)
        for route in sorted(routes() - set(found)):
            key = next((pk for start, pk in keys.items() if route.startswith(start)), self.fill.pk)
            day = DAY.isoformat()
            found[route] = route.format(
                pk=key, id=key, day=day, date=day, kind="csv", code="fill", secret="x"
            )
        for code, subject in subjects.items():
            found[f"/do/{code}/"] += f"?{urlencode(subject)}"
        found["/do/{code}/round/"] = "/do/shift-count/round/?table=OPEN&table=BJ1&table=SHUT"
        found["/sign/"] += f"?records={self.fill.pk}"
        for action in ("nobody", "attest", "override"):
            found[f"/records/{{pk}}/do/{action}/"] += "?place=dealer"
        return found


@played_once
def tour_of(pit):
    return Tour(pit)
