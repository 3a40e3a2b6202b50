"""Django looks for an app's models here. Each procedure keeps its own."""

import floats.count.models
import floats.desk.models
import floats.ledger.models
import floats.rates.models
import floats.results.models
import floats.sheets.models
import floats.slips.models
import floats.tax.models
import floats.tills.models
import floats.tips.models
