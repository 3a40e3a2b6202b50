"""Django looks for an app's models here. Each procedure keeps its own."""

import tables.breaks.models
import tables.colours.models
import tables.disputes.models
import tables.floor.models
import tables.licences.models
import tables.logbook.models
import tables.payouts.models
import tables.players.models
import tables.staffing.models
import tables.welfare.models
import tables.wins.models
