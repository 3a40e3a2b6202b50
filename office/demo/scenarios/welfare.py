"""The practice casino's care of its players: a self-exclusion, a conversation, and a face to watch for."""

from datetime import timedelta
from typing import cast

from casino.house.models import Player
from casino.records.operations import Signer
from casino.records.players import NewPlayer
from office.demo import drawings
from office.demo.gaming_day import GamingDay, Scenario
from tables.players.models import Photo
from tables.players.operations import bars, book, photos
from tables.welfare import operations as welfare
from tables.welfare.models import Conversation

EXCLUDED = NewPlayer("Conrad Veil", "19044", "Grey beard, reading glasses")
WATCHED = NewPlayer("Felix Dunmore", "18230", "Moustache, round glasses")


class Welfare(Scenario):
    def set_up(self) -> None:
        self._exclude()
        self._watch()

    def _exclude(self) -> None:
        sim, manager = self.sim, self.sim.casino.manager
        player = bars.bar_player(
            sim.ctx(manager),
            player=EXCLUDED,
            kind=Player.Bar.SELF_EXCLUDED,
            until=sim.end.date() + timedelta(days=180),
            reason="Asked at reception to be kept from the tables.",
        )
        remarks = "Given the helpline's card. He wants no letters from the house."
        welfare.write_exclusion_form(sim.ctx(manager), player=player, remarks=remarks, signer=Signer(manager))

    def _watch(self) -> None:
        sim, manager, watcher = self.sim, self.sim.casino.manager, self.sim.casino.surveillance
        player = book.add_player(sim.ctx(manager), **vars(WATCHED))
        picture = photos.Picture(cast(bytes, drawings.portrait().preview))
        photos.add_photo(sim.ctx(manager), player=player, kind=Photo.Kind.FACE, picture=picture)
        reason = "Another house caught him placing bets after the ball had dropped."
        welfare.watch_player(sim.ctx(watcher), player=player, reason=reason, signer=Signer(watcher))

    def tonight(self, day: GamingDay) -> None:
        boss = self.sim.casino.stations[0].late.boss
        welfare.log_conversation(
            self.sim.ctx(boss),
            player=NewPlayer("Paloma Reyes", "23319"),
            concern="She asked a dealer how to win back the week's losses.",
            account="She has been playing longer than she meant to. She took a leaflet, and went home.",
            outcome=Conversation.Outcome.ADVISED,
            signer=Signer(boss),
        )
