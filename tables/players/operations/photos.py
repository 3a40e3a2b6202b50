"""Players' photos. The journal records that one was taken or erased, but holds nothing of it."""

from dataclasses import dataclass, field

from casino.house.models import Player, entries_of
from casino.house.queries import require
from casino.house.roles import SENIOR
from casino.records import erasure
from casino.records.issuing import require_reason
from casino.records.operations import OperationContext, Pin, operation
from casino.refusals import Invalid, Refused
from tables.players.models import Photo
from tables.players.operations.book import add_to_history, check_erasable
from tables.players.roles import BOOK_KEEPERS, IDENTITY_TAKERS

MOST_PHOTOS = 12


@dataclass(frozen=True)
class Picture:
    """A JPEG that was drawn here."""

    content: bytes = field(compare=False, repr=False)


@operation(BOOK_KEEPERS)
def add_photo(ctx: OperationContext, *, player: Player, kind: str, picture: Picture) -> Player:
    if kind not in Photo.Kind.values:
        raise Invalid("Say whether it shows their face or their document.", field="kind")
    if kind == Photo.Kind.DOCUMENT:
        require(ctx.by, IDENTITY_TAKERS)
    theirs = Photo.objects.filter(entries_of(player.main_id))
    if theirs.count() >= MOST_PHOTOS:
        raise Refused(f"{player} has {MOST_PHOTOS} photos, which is the most. Ask a manager to erase one.")
    taken = {"taken_at": ctx.now, "taken_by": str(ctx.by)}
    photo = Photo.objects.create(player=player, kind=kind, content=picture.content, **taken)
    add_to_history(player, f"{photo} added.")
    return player


@operation(SENIOR, pin=Pin.EACH_TIME)
def erase_photo(ctx: OperationContext, *, player: Player, photo: int, reason: str) -> Player:
    """`photo` is its id, so that a repeated submission finds its answer though the row has gone."""
    require_reason(reason)
    found = find_photo(player, photo)
    if found.kind == Photo.Kind.DOCUMENT:
        check_erasable(player, ctx.now)
    add_to_history(player, f"{found} erased. {reason}")
    found.delete()
    erasure.empty_log_afterwards()
    return player


def find_photo(player: Player, key: int) -> Photo:
    if found := Photo.objects.defer("content").filter(entries_of(player.main_id), pk=key).first():
        return found
    raise Refused(f"{player} has no such photo. It may have been erased.", field="photo")
