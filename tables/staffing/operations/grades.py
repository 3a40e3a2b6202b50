"""Grades, trainees, and declared relatives and friends."""

from datetime import date

from casino.house.models import Staff
from casino.records import journal
from tables.staffing.models import Skill


def note_dealt(staff: Staff, game: str, day: date) -> None:
    """Keep “last dealt” up to date, from inside another operation. It writes only if the day is later."""
    skill = Skill.objects.filter(staff=staff, game=game).first()
    if skill is None:
        journal.add(Skill(staff=staff, game=game, last_dealt=day))
    elif skill.last_dealt is None or skill.last_dealt < day:
        journal.put(skill, last_dealt=day)
