from collections.abc import Sequence
from typing import Any

from casino.house.models import Player
from casino.records import players
from casino.refusals import Invalid
from casino.web.submissions import PageOptions, Submission
from tables.players.serializers import PlayerSerializer

START_FROM_THEIR_PAGE = "Find the player under Players, and start from their page."


class PlayerSubmission(Submission):
    """It answers with a player, and leads on to their page."""

    button = "Save"
    Output = PlayerSerializer

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        raise Invalid(START_FROM_THEIR_PAGE)

    def after(self, answer: Player) -> str | None:
        return answer.get_absolute_url()


def page_about(player: Player, **options: Any) -> PageOptions:
    return PageOptions(warnings=list(filter(None, [players.warning(player)])), **options)
