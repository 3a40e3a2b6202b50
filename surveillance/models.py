"""Django looks for an app's models here. Each procedure keeps its own."""

import surveillance.audit.models
import surveillance.cards.models
import surveillance.cases.models
import surveillance.keys.models
import surveillance.log.models
import surveillance.pairs.models
import surveillance.seals.models
import surveillance.wheels.models
