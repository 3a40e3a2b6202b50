"""The practice casino's disputes: a few each week, and some still open tonight."""

import io
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from PIL import Image, ImageDraw

from casino.house.models import Staff
from casino.house.roles import Role
from casino.records import notices, signing
from casino.records.attachments.files import inspect
from casino.records.attachments.operations import attach
from casino.records.models import Record
from casino.records.operations import Signer
from casino.records.players import NewPlayer
from office.demo.sitting import Sitting
from office.demo.subplots import Subplot
from office.demo.timetable import Story
from tables.disputes.models import Kind
from tables.disputes.operations import cases, decisions
from tables.disputes.record_types import PAYER
from tables.floor.models import Game
from tables.payouts.operations import save_round
from tables.payouts.rounds import Bet, Round

if TYPE_CHECKING:
    from office.demo.days import GamingDay

_SMALL = (
    (Kind.CHANGE, "I put down 200 and got chips for 150.", "It was 150. I spread it for the camera."),
    (Kind.PACE, "I have no time to get my bets down.", "I kept to the usual pace, and called in good time."),
    (Kind.DEALER, "I have lost since this dealer came. I want another.", "Nothing else was said to me."),
)


class Disputes(Subplot):
    def during(self, day: "GamingDay") -> Story:
        if day.ago == 0:
            return
        yield day.at(self.luck.uniform(14, 21))
        if (playing := day.in_play()) and self.luck.random() < 0.4:
            kind, player, dealer = self.luck.choice(_SMALL)
            sitting = self.luck.choice(playing)
            dispute = self._open(sitting, kind, player_account=player, staff_account=dealer)
            self._decide(dispute, sitting.crew.inspector, outcome="rejected")
        yield day.at(self.luck.uniform(23, 26))
        wheels = [sitting for sitting in day.in_play() if sitting.table.game == Game.ROULETTE]
        if wheels and day.ago % 6 == 1:
            self._short_payout(self.luck.choice(wheels))

    def tonight(self, day: "GamingDay") -> None:
        if playing := day.in_play():
            self._for_the_regulator(playing[-1])
            self._held_bet(playing[0])

    def _open(self, sitting: Sitting, kind: Kind, **given: Any) -> Record:
        ctx = self.hands.act(sitting.crew.inspector)
        return cases.open_dispute(ctx, table=sitting.table, kind=kind, **given)

    def _decide(self, dispute: Record, by: Staff, **terms: Any) -> Record:
        return decisions.decide(self.hands.act(by), dispute=dispute, signer=Signer(by), **terms)

    def _short_payout(self, sitting: Sitting) -> None:
        """A split was overlooked, and the player came back for it at the cash desk."""
        hands, crew, chip = self.hands, sitting.crew, 5 * _least(sitting)
        dispute = self._open(
            sitting,
            Kind.UNDERPAID,
            claimed=17 * chip,
            player=NewPlayer(description="Linen jacket, by the wheel"),
            player_account="I had 17 straight up and both splits. Only one split was paid.",
            staff_account="I saw one split. The other may have been under a neighbour's stack.",
        )
        bets = [Bet(bet=bet, stake=chip) for bet in ("17", "14/17", "17/20")]
        played = Round(bets=bets, result="17", recorded=52 * chip)
        people: dict[str, Any] = {"dealer": crew.dealer, "signer": Signer(crew.inspector)}
        check = save_round(hands.act(crew.inspector), table=sitting.table, played=played, **people)
        cases.write_up(hands.act(crew.inspector), dispute=dispute, payout_check=check)
        self._still(dispute, "Three chips touch 17")
        decision = self._decide(dispute, crew.boss, outcome="upheld", payment=17 * chip, paid_at="cash_desk")
        cashier = hands.casino.cashiers[0]
        shown = [signing.Shown.of(decision)]
        signing.sign(hands.act(cashier), shown=shown, place=PAYER.code, signer=Signer(cashier))
        for alert in notices.open_notices().filter(record__in=[dispute, decision], is_exception=False):
            reader = hands.casino.surveillance if Role.SURVEILLANCE in alert.addressees else crew.boss
            notices.acknowledge(hands.act(reader), notice=alert)

    def _held_bet(self, sitting: Sitting) -> None:
        self._open(
            sitting,
            Kind.WHOSE_BET,
            held=5 * _least(sitting),
            player=NewPlayer(description="Green scarf, seat 2"),
            player_account="That bet is mine. I have made it every time since I sat down.",
        )

    def _for_the_regulator(self, sitting: Sitting) -> None:
        hands, crew = self.hands, sitting.crew
        dispute = self._open(
            sitting,
            Kind.NOT_PAID,
            claimed=20 * _least(sitting),
            player=NewPlayer(name="Tomas Verhoeven"),
            player_account="My bet was down before the call, and it won. The dealer pushed it back to me.",
            staff_account="The bet came after I had called no more bets. I said so and returned it.",
        )
        self._decide(dispute, crew.boss, outcome="rejected", reason="The recording shows the bet was late.")
        cases.ask_for_regulator(hands.act(crew.boss), dispute=dispute, reason="He does not accept that.")

    def _still(self, dispute: Record, caption: str) -> None:
        watcher = self.hands.casino.surveillance
        video = f"Camera 4, from {self.hands.now:%H:%M}"
        cases.write_up(self.hands.act(watcher), dispute=dispute, video=video)
        attach(
            self.hands.act(watcher), record=dispute, file=inspect("camera-4.png", _layout()), caption=caption
        )


def _least(sitting: Sitting) -> Decimal:
    return Decimal(sitting.table.currency.plain(sitting.table.minimum))


def _layout() -> bytes:
    """13 to 21 from above, with a straight up and two splits on 17."""
    picture = Image.new("RGB", (480, 360), "#17583f")
    pen = ImageDraw.Draw(picture)
    for place in range(9):
        left, top = 30 + place // 3 * 140, 230 - place % 3 * 100
        pen.rectangle((left, top, left + 140, top + 100), outline="#e9e4d0", width=2)
        pen.text((left + 10, top + 6), str(13 + place), fill="#e9e4d0", font_size=24)
    for centre in (170, 240, 310):
        pen.ellipse((centre - 20, 165, centre + 20, 205), fill="#c62828", outline="white", width=3)
    saved = io.BytesIO()
    picture.save(saved, "PNG")
    return saved.getvalue()
