from collections.abc import Mapping
from itertools import groupby
from typing import Any

from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import ShiftPattern, Staff
from casino.house.queries import clock_day
from casino.house.roles import MANAGERS
from casino.web.fields import DayField, ReasonField, SignerField
from casino.web.staleness import Given, Watched, of_row
from casino.web.submissions import PageOptions, Submission
from floats.results.queries.days import Total, results
from office.days import operations, queries
from tables.floor.queries.periods import describe_next_shift, pit_shift, watch_shift
from tables.floor.serializers import PitField


class StartDaySubmission(Submission):
    """Start a gaming day in the pits that have no table open."""

    code, path, title, button = "start-day", "day-starts", "Start the day", "Start the day"
    operation = operations.start_day
    acts_on = (watch_shift,)

    class Input(serializers.Serializer):
        date = serializers.DateField(
            label="Gaming day",
            required=False,
            help_text="By default today's or, if that is signed off, the next.",
        )
        pit = PitField(required=False, help_text="By default, every pit that has no table open.")
        shift = serializers.CharField(max_length=30, required=False, help_text="By default, the first.")

    class Output(serializers.Serializer):
        day = serializers.DateField(source="date")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        doubt = queries.far_from_last_played(queries.day_to_start())
        advice = f"{doubt} If the clock is right, a manager starts this day."
        return _day_and_shift(facts=[("Check the clock", advice)] if doubt else [], folded={"pit", "shift"})


class MoveBackSubmission(Submission):
    """Move a pit back from a shift that it entered too soon. This is an exception."""

    code, path, title, button = "move-back", "moves-back", "Move a pit back", "Move it back"
    operation = operations.move_back
    subject = ("pit",)
    Output = StartDaySubmission.Output
    acts_on = (watch_shift,)

    class Input(serializers.Serializer):
        pit = PitField()
        date = serializers.DateField(label="Gaming day")
        shift = serializers.CharField(max_length=30, required=False, help_text="By default, the first.")
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return _day_and_shift(facts=[("It is in", str(pit_shift(given["pit"])))])


class HandoverSubmission(Submission):
    """Hand a pit over to its next shift. After the last shift, that is the next day's first."""

    code, path, title, button = "handover", "handovers", "Handover", "Go on to sign"
    operation = operations.hand_over
    subject = ("pit",)
    on_paper = True
    acts_on = (watch_shift,)

    class Input(serializers.Serializer):
        pit = PitField()
        message = ReasonField(label="Message for the next shift", required=False)
        double_shift = serializers.BooleanField(label="The same pit boss stays on", default=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        ending = pit_shift(given["pit"])
        still_open = [
            (group.label, "\n".join(f"{item.subject}: {item.text}" for item in items))
            for group, items in groupby(queries.open_items(given["pit"]), lambda item: item.group)
        ]
        return PageOptions(facts=[("From", str(ending)), ("Into", describe_next_shift(ending)), *still_open])


def _the_day(given: Given) -> list[Watched]:
    day = given["day"]
    return [of_row(day, "signed_off", now=lambda: f"{day} is now signed off.")]


class SignOffSubmission(Submission):
    """Sign a day off. GET /api/v1/days/{day}/sign-off/ lists what to acknowledge."""

    code, path, title, button = "sign-off", "sign-offs", "Sign off the day", "Sign off"
    operation = operations.sign_off
    checklist = "days/sign_off.html"
    subject = ("day",)
    acts_on = (_the_day,)

    class Input(serializers.Serializer):
        day = DayField()
        acknowledged = serializers.ListField(
            label="Exceptions acknowledged",
            child=serializers.CharField(max_length=60),
            required=False,
            max_length=4000,
        )
        remarks = ReasonField(required=False)
        signer = SignerField(MANAGERS, label="Manager")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        day = given["day"]
        queries.check_can_sign_off(day)
        due = [(item.key, f"{item.level.label}: {item.text}") for item in queries.to_acknowledge(day)]
        return PageOptions(
            heading=f"Sign off {day}",
            facts=[(total.currency.code, _in_words(total)) for total in results(day).totals],
            choices={"acknowledged": due},
            omit=set() if due else {"acknowledged"},
        )

    def after(self, answer: Any) -> str:
        return reverse("day", args=[answer.shift.day.date.isoformat()])


class WithdrawDaySubmission(Submission):
    """Withdraw a day that was begun under a wrong clock. What was played in it goes to the true day."""

    code, path, title, button = "withdraw-day", "day-withdrawals", "Withdraw a day", "Withdraw it"
    operation = operations.withdraw_day
    subject = ("day",)
    acts_on = (_the_day,)

    class Input(serializers.Serializer):
        day = DayField()
        date = serializers.DateField(
            label="True gaming day",
            required=False,
            help_text="By default today’s or, if that is signed off, the next.",
        )
        reason = ReasonField()
        signer = SignerField(MANAGERS, label="Manager")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        day = given["day"]
        queries.check_withdrawable(day, today=clock_day(timezone.now()))
        return PageOptions(
            heading=f"Withdraw {day}",
            facts=[
                *((total.currency.code, _in_words(total)) for total in results(day).totals),
                ("What happens", "Its pits, tables, boxes and money go to the true day. Nothing is deleted."),
            ],
            initial={"date": queries.day_to_start().isoformat()},
        )

    def after(self, answer: Any) -> str:
        return reverse("day", args=[answer.shift.day.date.isoformat()])


def _day_and_shift(**hints: Any) -> PageOptions:
    names = [(pattern.name, pattern.name) for pattern in ShiftPattern.objects.filter(active=True)]
    return PageOptions(
        initial={"date": queries.day_to_start().isoformat()}, choices={"shift": names}, **hints
    )


def _in_words(total: Total) -> str:
    drop, win = (
        "pending" if amount is None else total.currency.show(amount) for amount in (total.drop, total.win)
    )
    return f"drop {drop}, win {win} ({'incomplete' if total.pending else total.basis})"
