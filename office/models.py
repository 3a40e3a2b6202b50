"""Django looks for an app's models here. Each folder keeps its own."""

import office.days.models  # noqa: F401
