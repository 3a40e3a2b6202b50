"""Plays the welfare forms, the watch list and photos through the operations, in few words."""

from io import BytesIO

from PIL import Image

from casino.records import players
from tables.players.models import Photo
from tables.players.operations import photos
from tables.welfare import operations
from tests.players.desk import Desk


def picture(kind="JPEG", colour="teal", **options):
    Image.new("RGB", (60, 80), colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()


class Care(Desk):
    def _signed(self, operation, by, **given):
        return operation(self.pit.act(by), signer=self.pit.signer(by), **given)

    def exclude(self, player, until=None):
        return self.bar(player, "self_excluded", until=until)

    def write_form(self, player, by="101", **more):
        return self._signed(operations.write_exclusion_form, by, player=player, **more)

    def interview(self, player, outcome="returns", account="In work again", by="601", **more):
        return self._signed(operations.interview, by, player=player, outcome=outcome, account=account, **more)

    def talk(self, player, concern="Chasing losses", outcome="advised", by="101", **more):
        given = {"player": player, "concern": concern, "outcome": outcome, **more}
        return self._signed(operations.log_conversation, by, **given)

    def watch(self, player, reason="Caps his bets", by="101"):
        return self._signed(operations.watch_player, by, player=player, reason=reason)

    def unwatch(self, player, by="101"):
        return self._signed(operations.stop_watching, by, player=player, reason="Nothing was seen")

    def link(self, player, other, reason="One purse", by="101"):
        return self._signed(operations.link_players, by, player=player, other=other, reason=reason)

    def unlink(self, player, other, by="101"):
        return self._signed(operations.unlink_players, by, player=player, other=other, reason="Strangers")

    def marks(self, player):
        return players.marks(self.fresh(player))

    def photograph(self, player, kind="face", by="401"):
        photos.add_photo(self.pit.act(by), player=player, kind=kind, picture=photos.Picture(picture()))
        return Photo.objects.latest("pk")
