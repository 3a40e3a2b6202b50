from casino.house.models import Player
from tables.players.models import Photo
from tests.pit import DAY
from tests.welfare.care import Care
from tests.whole.roles import AU, CA, CO, IN, LEADERS, MANAGERS, RESULTS, SU

CARERS = LEADERS | {CO}
PLAYERS = RESULTS | {IN, CA}

SUBMISSIONS = [
    ("exclusion-form", "exclusion-forms", CARERS),
    ("return-interview", "return-interviews", MANAGERS),
    ("welfare-conversation", "welfare-conversations", CARERS),
    ("watch-player", "player-watches", CARERS | {SU}),
    ("stop-watching", "player-watch-ends", CARERS | {SU}),
    ("link-players", "player-links", CARERS | {SU}),
    ("unlink-players", "player-link-ends", CARERS | {SU}),
    ("erase-photo", "player-photo-erasures", MANAGERS | {CO}),
]
PAGES = {
    "/welfare/": RESULTS,
    "/watch-list/ /players/{pk}/photos/ /player-photos/{pk}/file/": PLAYERS,
}
API = {
    "self-exclusions/": RESULTS,
    "watch-list/ player-photos/ player-photos/{id}/file/": PLAYERS,
    "player-photo-uploads/": PLAYERS - {AU},
}


def _key(name):
    return Player.objects.get(name=name).pk


def _photo():
    return Photo.objects.get(player__name="Watched 0").pk


def dress(tour):
    pit, now = tour.pit, tour.pit.now
    pit.now = now.replace(day=DAY.day)
    Care(pit).exclude(Care(pit).add("Ruth Term"), until=DAY)
    pit.now = now
    grow(tour, "0")


def grow(tour, name):
    care = Care(tour.pit)
    watched, friend, excluded = (care.add(f"{each} {name}") for each in ("Watched", "Partner", "Abstainer"))
    care.watch(watched)
    care.link(watched, friend)
    care.talk(friend)
    care.write_form(care.exclude(excluded))
    for each in (watched, excluded):
        care.photograph(each)


def subjects(tour):
    watched = {"player": _key("Watched 0")}
    return {
        **{code: {"player": _key("Ruth Term")} for code in ("exclusion-form", "return-interview")},
        **dict.fromkeys(["stop-watching", "link-players"], watched),
        "unlink-players": {**watched, "other": _key("Partner 0")},
        "erase-photo": {**watched, "photo": _photo()},
    }


def addresses(tour):
    return {
        "/players/{pk}/photos/": f"/players/{_key('Watched 0')}/photos/",
        "/player-photos/{pk}/file/": f"/player-photos/{_photo()}/file/",
        "/api/v1/player-photos/{id}/file/": f"/api/v1/player-photos/{_photo()}/file/",
    }
