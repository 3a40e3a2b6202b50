"""A list laid out for the screen, the wall and paper."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from casino.planner import BREAK, OFF, Job, Rule
from tables.breaks import following
from tables.breaks.night import OTHER, RESTING, Hand, Night
from tables.breaks.stations import WATCH, Station
from tables.floor.models import Phase
from tables.staffing.models import Duty

# Far enough apart to be told at a glance. Past twelve tables they come round again, a little turned.
HUES = (4, 212, 130, 42, 280, 178, 325, 80, 24, 245, 155, 300)
CHIP = " chip"
GROUPS = {Job.DEALER: "Dealers", Job.INSPECTOR: "Inspectors", Job.CHIPPER: "Chippers"}
_NOTES = {
    Duty.Status.SICK: "Sick",
    Duty.Status.ABSENT: "Absent",
    Duty.Status.LEFT: "Gone home",
    Duty.Status.EXPECTED: "Running late",
    "rostered": "Not reported",
    "off_duty": "Not on duty",
}


@dataclass(frozen=True)
class Face:
    """How a post is drawn."""

    # dealer, inspector, chipper, other, break, off or gap.
    kind: str
    label: str = ""
    hue: int | None = None

    @property
    def said(self) -> str:
        doing = {Job.INSPECTOR: "inspecting ", Job.CHIPPER: "chipping "}
        return next((verb for job, verb in doing.items() if job == self.kind), "") + (self.label or OFF)


@dataclass(frozen=True)
class Box:
    slot: int
    face: Face
    locked: bool = False
    # It breaks a rule: "fault", or "caution" where that is allowed to stand.
    flag: str = ""
    # Whose cell a tap opens.
    staff: str = ""
    # On paper, equal neighbours are drawn as one.
    width: int = 1


@dataclass(frozen=True)
class Row:
    # A staff number or a table's name.
    key: str
    name: str
    note: str
    group: str
    boxes: Sequence[Box]
    is_gone: bool = False

    @property
    def joined(self) -> list[Box]:
        found: list[Box] = []
        for box in self.boxes:
            if found and found[-1].face == box.face and box.face.kind != BREAK:
                found[-1] = replace(found[-1], width=found[-1].width + 1)
            else:
                found.append(box)
        return found


class Grid:
    def __init__(self, night: Night, *, with_reasons: bool, slots: range | None = None) -> None:
        self.night, self.with_reasons = night, with_reasons
        self.slots = self._in_use() if slots is None else slots
        self._faces: dict[str, Face] = {}

    @property
    def columns(self) -> list[tuple[int, str]]:
        return [(slot, self.night.clock(slot)) for slot in self.slots]

    def face(self, post: str) -> Face:
        if post not in self._faces:
            self._faces[post] = self._face(post)
        return self._faces[post]

    @cached_property
    def by_staff(self) -> list[Row]:
        return [self._person(number, hand) for number, hand in self.night.hands.items()]

    @cached_property
    def by_table(self) -> list[Row]:
        """Every table's dealer, then each watch and each chipper's post that is in use."""
        night = self.night
        rows = [self._post(station.name, Job.DEALER, _state(station)) for station in night.stations.values()]
        return rows + [
            self._post(p.name, p.job, "") for p in night.pit.posts if p.job is not Job.DEALER and p.open
        ]

    def _in_use(self) -> range:
        night = self.night
        used = {slot for (_, slot), mark in night.marks.items() if mark.post != OFF}
        used.update(*(hand.person.on for hand in night.hands.values()))
        used.update(*(station.wanted for station in night.stations.values()), [night.now] * night.is_live)
        # One slot more, so that somebody can be kept on.
        return range(min(used, default=0), min(max(used, default=night.span.slots) + 2, night.span.slots))

    def _face(self, post: str) -> Face:
        if post in self._hues:
            return Face(Job.DEALER, post, self._hues[post])
        if post in (*RESTING, OTHER):
            return {BREAK: Face(BREAK, "Break"), OFF: Face(OFF), OTHER: Face("other", "Other duty")}[post]
        for job, suffix in ((Job.INSPECTOR, WATCH), (Job.CHIPPER, CHIP)):
            if post.endswith(suffix):
                tables = post.removesuffix(suffix)
                return Face(job, tables.replace("+", " "), self._hues.get(tables.partition("+")[0]))
        return Face(Job.DEALER, post)

    @cached_property
    def _hues(self) -> dict[str, int]:
        """By the table's key, so that it keeps its colour from night to night."""
        turns = {name: divmod(each.table.pk - 1, len(HUES)) for name, each in self.night.stations.items()}
        return {name: (HUES[place] + 9 * turn) % 360 for name, (turn, place) in turns.items()}

    @cached_property
    def _flags(self) -> dict[tuple[str, int], str]:
        night = self.night
        flags: dict[tuple[str, int], str] = {}
        for breach in night.breaches if self.with_reasons else ():
            if breach.rule is Rule.RUSTY or night.is_excused(breach):
                flags.setdefault((breach.person, breach.slot), "caution")
            else:
                flags[breach.person, breach.slot] = "fault"
        return flags

    def _person(self, number: str, hand: Hand) -> Row:
        night, boxes = self.night, []
        for slot in self.slots:
            mark = night.mark(number, slot)
            hidden = not self.with_reasons and slot >= night.now and hand.is_gone(slot)
            face, flag = self.face(OFF if hidden else mark.post), self._flags.get((number, slot), "")
            boxes.append(Box(slot, face, mark.locked and self.with_reasons, flag, number))
        notes = ["Trainee"] * hand.person.trainee
        if self.with_reasons and (
            hand.status != "rostered" or (night.is_live and night.now in hand.person.on)
        ):
            notes += [_NOTES[hand.status]] if hand.status in _NOTES else []
        group = GROUPS[next(job for job in Job if job in hand.person.jobs)]
        is_gone = hand.is_gone(night.now) and not any(slot > night.now for slot in hand.person.on)
        return Row(number, hand.staff.name, " · ".join([number, *notes]), group, boxes, is_gone)

    def _post(self, post: str, job: Job, note: str) -> Row:
        night, face, boxes = self.night, self.face(post), []
        for slot in self.slots:
            if number := night.holders.get((post, slot)):
                short = Face(Job.DEALER, _short(night.name(number)), face.hue)
                locked = night.mark(number, slot).locked and self.with_reasons
                boxes.append(Box(slot, short, locked, self._flags.get((number, slot), ""), number))
            elif slot >= night.now and night.is_open(post, slot):
                boxes.append(Box(slot, Face("gap", "Nobody") if night.is_planned else Face(BREAK, "Open")))
            else:
                boxes.append(Box(slot, Face(OFF)))
        table = next(s.name for s in night.stations.values() if post in following.posts_of(s).values())
        return Row(table, face.label, note, GROUPS[job], boxes)


def _short(name: str) -> str:
    first, *rest = name.split()
    return f"{first} {rest[-1][0]}" if rest else first


def _state(station: Station) -> str:
    return f"{station.table.pit.name} · {Phase(station.table.phase).label}"
