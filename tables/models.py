"""Django looks for an app's models here. Each folder keeps its own."""

import tables.floor.models
import tables.payouts.models  # noqa: F401
