"""Hourly readings, the incident book, surveillance's log and the message book."""

from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from casino.house.models import Staff
from casino.house.roles import Role
from casino.records import notices
from casino.records.models import Record
from casino.records.operations import Signer
from casino.records.players import NewPlayer
from floats.results.operations import Reading, read_float, read_floats
from office.demo.subplots import Subplot
from office.demo.timetable import Story, interleaved
from office.demo.tray import worth
from surveillance.log.operations import write_note
from tables.logbook import operations as book
from tables.logbook.kinds import Cause, Error, Kind, errors_at

if TYPE_CHECKING:
    from office.demo.days import GamingDay
    from office.demo.sitting import Sitting

# The shift count at 22:00 gives that hour's figure.
HOURS = (*range(13, 22), *range(23, 27))
# Earlier days go without readings, which keeps the demo quick to build.
DAYS_READ = 2
_OBSERVED = (
    (
        Kind.OBSERVATION,
        "Two players arrived apart and keep changing seats with each other. Nothing seen yet.",
    ),
    (Kind.CONDUCT, "A player swore at the dealer after a losing run. Spoken to, and he apologised."),
    (Kind.IRREGULARITY, "A 25 chip was found on the floor under the table. Nobody claimed it."),
    (Kind.APPROACH, "A regular asked the dealer which nights she works, and offered her a lift home."),
)
_WATCHED = (
    "Followed the float count from start to finish. All in order.",
    "Watched twenty minutes of play at random. Payouts and calls were correct.",
    "The dealer left the table without showing clean hands.",
)
_MESSAGES = (
    ("The lamp over {table} flickers.", "The electrician changed the tube."),
    ("A pair of glasses was left at {table}.", "Handed in at reception."),
    ("A stool at {table} has a loose leg.", "Swapped for a spare."),
)


class Logbook(Subplot):
    def during(self, day: "GamingDay") -> Story:
        return interleaved([self._readings(day), self._entries(day)])

    def _readings(self, day: "GamingDay") -> Story:
        for hour in HOURS if day.ago < DAYS_READ else ():
            yield day.at(hour + 0.03)
            if playing := day.in_play():
                readings = [
                    Reading(each.table, round(worth(each.tray.chips) / 25) * Decimal(25)) for each in playing
                ]
                read_floats(self.hands.act(playing[0].crew.boss), readings=readings)

    def _entries(self, day: "GamingDay") -> Story:
        scenes = {14.4: self._error, 16.6: self._message, 18.3: self._no_spin, 19.5: self._watch}
        scenes |= {20.7: self._incident, 22.6: self._error}
        for hour, scene in scenes.items():
            yield day.at(hour + self.luck.random() / 5)
            if playing := day.in_play():
                self.luck.shuffle(playing)
                record = scene(playing)
                if record and day.ago:
                    self._acknowledge(record, playing[0])

    def _error(self, playing: list["Sitting"]) -> Record:
        table, crew = playing[0].table, playing[0].crew
        error = self.luck.choice([each for each in errors_at(table) if each != Error.OTHER])
        ctx = self.hands.act(crew.inspector)
        return book.note_error(
            ctx, table=table, error=error, dealer=table.dealer or crew.dealer, signer=Signer(ctx.by)
        )

    def _no_spin(self, playing: list["Sitting"]) -> Record | None:
        for sitting in (each for each in playing if each.table.has_wheel):
            ctx = self.hands.act(sitting.crew.inspector)
            cause = self.luck.choice([Cause.BALL_OUT, Cause.SHORT_SPIN, Cause.BALL_STUCK])
            return book.call_no_spin(ctx, table=sitting.table, cause=cause, signer=Signer(ctx.by))
        return None

    def _incident(self, playing: list["Sitting"]) -> Record:
        (kind, account), ctx = self.luck.choice(_OBSERVED), self.hands.act(playing[0].crew.inspector)
        return book.report_incident(
            ctx, kind=kind, account=account, table=playing[0].table, signer=Signer(ctx.by)
        )

    def _watch(self, playing: list["Sitting"]) -> Record:
        return write_note(
            self.hands.act(self.hands.casino.surveillance),
            kind="observation",
            account=self.luck.choice(_WATCHED),
            table=playing[0].table,
            camera=f"Camera {10 + playing[0].table.pk}",
        )

    def _message(self, playing: list["Sitting"]) -> Record:
        table, crew, (text, done) = playing[0].table, playing[0].crew, self.luck.choice(_MESSAGES)
        message = book.write_message(
            self.hands.act(crew.inspector), pit=table.pit, text=text.format(table=table)
        )
        return book.deal_with(self.hands.act(crew.boss), message=message, note=done)

    def _acknowledge(self, record: Record, sitting: "Sitting") -> None:
        casino = self.hands.casino
        people: list[Staff] = [casino.manager, casino.duty_manager, casino.surveillance, sitting.crew.boss]
        for alert in notices.open_notices().filter(record=record):
            notices.acknowledge(self.hands.act(next(filter(alert.is_for, people))), notice=alert)

    def tonight(self, day: "GamingDay") -> None:
        hands, playing = self.hands, day.in_play()
        if not playing:
            return
        first, last = playing[0], playing[-1]
        pit, crew = first.table.pit, first.crew
        text = f"A party of eight is booked for 02:00 and wants {first.table} to itself."
        book.write_message(hands.act(hands.casino.duty_manager), pit=pit, text=text, to_staff=crew.boss)
        text = f"Please keep a camera on {first.table}: a player is betting very late."
        message = book.write_message(hands.act(crew.boss), pit=pit, text=text, to_role=Role.SURVEILLANCE)
        write_note(
            hands.act(hands.casino.surveillance),
            kind="review",
            account="Went back over the last six spins. Two bets landed after the call, and both lost.",
            table=first.table,
            player=NewPlayer(description="Grey jacket, seat 4"),
            camera="Camera 11",
            seen_at=hands.now - timedelta(minutes=12),
            follows=message,
        )
        for sitting in [each for each in playing if each.table.packs][:1]:
            boss, remarks = sitting.crew.boss, "Asked for on sitting down. Nobody else was playing."
            book.reshuffle(hands.act(boss), table=sitting.table, remarks=remarks, signer=Signer(boss))
        self._run_out_of_a_value(last)

    def _run_out_of_a_value(self, sitting: "Sitting") -> None:
        """A player changes large chips for nearly all the 25s, so the float is worth the same."""
        chips, green, black = sitting.tray.chips, Decimal(25), Decimal(100)
        changed = max(chips[green] - 24, 0) // 4
        # The tray is left alone, or its next buy-in would call for the fill that a visitor is to find.
        chips = chips | {green: chips[green] - 4 * changed, black: chips[black] + changed}
        read_float(self.hands.act(sitting.crew.inspector), table=sitting.table, chips=chips)
