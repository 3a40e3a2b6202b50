"""Django looks for an app's models here. Each procedure keeps its own."""

import office.analysis.models
import office.days.models
import office.luck.models
import office.mail.models
import office.reports.models
import office.safeguards.models
import office.suspicions.models
