"""Django looks for an app's models here. Each folder keeps its own."""

import floats.count.models
import floats.sheets.models
import floats.slips.models  # noqa: F401
