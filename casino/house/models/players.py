import re
import unicodedata
from functools import lru_cache

from django.db import models
from django.db.models import Q
from django.urls import reverse

from casino.house.kinds import State

# Letters whose stroke or ligature Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans(dict(zip("đðħıłøŧæœ", [*"ddhilot", "ae", "oe"], strict=True)))
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def folded(text: str) -> str:
    """Text as it is searched, without case or accents. In a query, use `casino.house.lookups`."""
    return _NOT_ASCII.sub(lambda found: _folded_letter(found[0]), text).lower()


@lru_cache(maxsize=4096)
def _folded_letter(letter: str) -> str:
    parts = (part for part in unicodedata.normalize("NFKD", letter) if not unicodedata.combining(part))
    return "".join(parts).casefold().translate(_PLAIN_LETTERS)


def entries_of(main_id: int, through: str = "player") -> Q:
    """Rows that name this person, by any of their entries."""
    entries = Player.objects.filter(Q(pk=main_id) | Q(merged_into=main_id))
    return Q(**{f"{through}__in": entries.values("pk")})


class Player(State):
    """Someone as the pit knows them: by a name, a card number or only a description. Never deleted."""

    class Bar(models.TextChoices):
        BARRED = "barred", "Barred"
        SELF_EXCLUDED = "self_excluded", "Self-excluded"

    name = models.CharField(max_length=80, blank=True)
    card = models.CharField("card number", max_length=30, null=True, unique=True)
    description = models.CharField(max_length=120, blank=True)
    search_text = models.TextField()
    # The entry that stands for this one since a merge. It is never itself a merged entry.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="merged")
    # The bar on this person, whichever of their entries it was put on, and its last day if it has one.
    bar = models.CharField(max_length=15, choices=Bar, blank=True)
    bar_until = models.DateField(null=True)

    class Meta:
        db_table = "player"
        constraints = [
            models.CheckConstraint(
                condition=~Q(name="", card__isnull=True, description=""), name="player_can_be_told"
            )
        ]

    def __str__(self) -> str:
        known_as = self.name or self.description
        if known_as and self.card:
            return f"{known_as} (card {self.card})"
        return known_as or f"Card {self.card}"

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.pk])

    @property
    def main_id(self) -> int:
        """The same for every entry of one person."""
        return self.merged_into_id or self.pk

    @property
    def main(self) -> "Player":
        return self.merged_into or self
