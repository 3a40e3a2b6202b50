"""A form's empty places, matched with the people who could fill them, so that no signature strands it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from casino.house.models import Staff
from casino.records.places import Place


@dataclass(frozen=True)
class Vacancies:
    places: Sequence[Place]
    # Who a place is kept for, by its code, and who has signed. People are given by their keys.
    named: Mapping[str, int]
    signed: Collection[int]
    # Read only when someone could fill two of the places.
    people: Iterable[Staff]
    # Whether the form takes this person's signature at all.
    allows: Callable[[Staff], bool] = lambda _: True

    def is_open_to(self, staff: Staff, place: Place) -> bool:
        return self._could_fill(staff, place) and self.stranded_by(staff, place) is None

    def stranded_by(self, staff: Staff, place: Place) -> Place | None:
        """The place that could no longer be filled if this person took that one.

        A house with too few people for a form is not held up. They go to its approvals first, since any
        other place can be marked "nobody available".
        """
        others = [each for each in self.places if each != place]
        if not any(self._could_fill(staff, each) for each in others):
            return None
        best, left = self._fillable(self.places), self._fillable(others, without=staff.pk)
        if _worth([place, *left]) >= _worth(best):
            return None
        return next(each for each in best if each != place and each not in left)

    def without_name(self, place: Place) -> "Vacancies":
        """As if that place were kept for nobody."""
        return replace(self, named={code: key for code, key in self.named.items() if code != place.code})

    def _could_fill(self, staff: Staff, place: Place) -> bool:
        if staff.pk in self.signed or not (place.admits(staff) and self.allows(staff)):
            return False
        if place.code in self.named:
            return self.named[place.code] == staff.pk
        return staff.pk not in self.named.values()

    @cached_property
    def _candidates(self) -> dict[Place, list[int]]:
        """One more than there are places is as good as any number."""
        enough = len(self.places) + 1
        return {
            place: list(islice((each.pk for each in self.people if self._could_fill(each, place)), enough))
            for place in self.places
        }

    def _fillable(self, places: Sequence[Place], *, without: int | None = None) -> list[Place]:
        """A largest matching, by augmenting paths. A place that has been matched stays matched."""
        given: dict[int, Place] = {}

        def fill(place: Place, tried: set[int | None]) -> bool:
            for person in self._candidates[place]:
                if person not in tried:
                    tried.add(person)
                    if person not in given or fill(given[person], tried):
                        given[person] = place
                        return True
            return False

        return [
            place for place in sorted(places, key=lambda each: not each.approval) if fill(place, {without})
        ]


def _worth(filled: Sequence[Place]) -> tuple[int, int]:
    return sum(place.approval for place in filled), len(filled)
