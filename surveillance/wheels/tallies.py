"""A tally has no order, so only its counts can show that the wheel already has its spins."""

from collections.abc import Sequence

from casino.chance.wheel_data import too_alike
from casino.chance.wheels import counts_of
from casino.refusals import Refused
from surveillance.wheels import queries
from surveillance.wheels.models import RouletteWheel, SpinList

OTHERWISE = "If they are other spins, say that all are new."


def earlier_reading(
    wheel: RouletteWheel, spins: Sequence[str], *, in_order: bool, only_new: bool, all_new: bool
) -> SpinList | None:
    """The tally that these spins carry on from, if any. Refuses spins that might otherwise count twice."""
    counts, known = counts_of(spins, wheel.pockets), queries.entered(wheel, only_tallies=in_order).values()
    held = [each for each in known if not in_order and each.body.is_tally and (counts >= each.counts).all()]
    earlier = max((each.body for each in held), key=lambda body: body.spins, default=None)
    if earlier and earlier.spins == len(spins):
        raise Refused(f"Wheel {wheel} already has this tally, as {earlier.record}. It counts once.")
    if all_new:
        return None
    later = [each.body.record for each in known if earlier and each.after == earlier.record_id]
    if earlier and not later:
        if only_new:
            return earlier
        raise Refused(
            f"Every count is at least that of {earlier.record}. If this is the same tally carried on, only "
            f"{len(spins) - earlier.spins:,} of these {len(spins):,} spins are new: choose to leave out "
            f"those already entered. {OTHERWISE}",
            field="only_new",
        )
    if alike := later or [each.body.record for each in known if too_alike(counts, each.counts)]:
        raise Refused(
            f"By their counts, these look like the same spins as {alike[0]}. To replace it, void it first. "
            f"{OTHERWISE}",
            field="only_new",
        )
    if not in_order and too_alike(counts, counts_of(queries.logged_spins(wheel), wheel.pockets)):
        raise Refused(
            f"By their counts, these look like the same spins as the audited logs'. {OTHERWISE}",
            field="only_new",
        )
    return None
