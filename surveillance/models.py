"""Django looks for an app's models here. Each folder keeps its own."""

import surveillance.audit.models
import surveillance.cards.models
import surveillance.seals.models  # noqa: F401
