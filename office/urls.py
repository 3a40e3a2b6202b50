"""Each procedure's pages and API routes. Importing them also registers its submissions."""

from django.urls import include, path

import casino.tls.urls
import casino.web.errors
import casino.web.urls
import floats.count.urls
import floats.desk.urls
import floats.rates.urls
import floats.results.urls
import floats.sheets.urls
import floats.slips.urls
import floats.tax.urls
import floats.tills.urls
import floats.tips.urls
import office.accounts.urls
import office.analysis.urls
import office.board.urls
import office.books.urls
import office.cash_rules.urls
import office.days.urls
import office.hourly.urls
import office.inspection.urls
import office.luck.urls
import office.mail.urls
import office.recovery.urls
import office.registers.urls
import office.reports.urls
import office.safeguards.urls
import office.setup.urls
import office.suspicions.urls
import surveillance.audit.urls
import surveillance.cards.urls
import surveillance.cases.urls
import surveillance.keys.urls
import surveillance.log.urls
import surveillance.pairs.urls
import surveillance.seals.urls
import surveillance.wheels.urls
import tables.breaks.urls
import tables.colours.urls
import tables.disputes.urls
import tables.floor.urls
import tables.licences.urls
import tables.logbook.urls
import tables.payouts.urls
import tables.players.urls
import tables.staffing.urls
import tables.welfare.urls
import tables.wins.urls

URLCONFS = (
    casino.tls.urls,
    casino.web.urls,
    tables.breaks.urls,
    tables.colours.urls,
    tables.disputes.urls,
    tables.floor.urls,
    tables.licences.urls,
    tables.logbook.urls,
    tables.payouts.urls,
    tables.players.urls,
    tables.staffing.urls,
    tables.welfare.urls,
    tables.wins.urls,
    surveillance.audit.urls,
    surveillance.cards.urls,
    surveillance.cases.urls,
    surveillance.keys.urls,
    surveillance.log.urls,
    surveillance.pairs.urls,
    surveillance.seals.urls,
    surveillance.wheels.urls,
    floats.count.urls,
    floats.desk.urls,
    floats.rates.urls,
    floats.results.urls,
    floats.sheets.urls,
    floats.slips.urls,
    floats.tax.urls,
    floats.tills.urls,
    floats.tips.urls,
    office.accounts.urls,
    office.analysis.urls,
    office.board.urls,
    office.books.urls,
    office.cash_rules.urls,
    office.days.urls,
    office.hourly.urls,
    office.inspection.urls,
    office.luck.urls,
    office.mail.urls,
    office.recovery.urls,
    office.registers.urls,
    office.reports.urls,
    office.safeguards.urls,
    office.setup.urls,
    office.suspicions.urls,
)
urlpatterns = [path("", include(urlconf)) for urlconf in URLCONFS]

handler404 = casino.web.errors.not_found
