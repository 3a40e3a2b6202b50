from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from casino.house.access import allow
from casino.house.roles import PLAYER_READERS
from casino.records import picker, players


@allow(PLAYER_READERS)
def find(request: HttpRequest) -> HttpResponse:
    """The matches under a player field's search box."""
    text = request.GET.get("q", "").strip()
    context = {"name": request.GET.get("name", ""), "picks": picker.picks(players.find(text)), "looked": text}
    return render(request, "players/picks.html", context)
