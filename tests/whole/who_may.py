"""Who may use each route, written out from the procedures and not read from the code.

A folder of tests adds its own SUBMISSIONS, PAGES and API in its `routes.py`.
"""

from tests.areas import every
from tests.whole.roles import (
    AU,
    CA,
    CT,
    DE,
    DESK,
    DM,
    EVERYONE,
    FLOATS,
    IN,
    LEADERS,
    MANAGERS,
    OVERSIGHT,
    PUBLIC,
    RESULTS,
    SETUP,
    SU,
    VI,
    WORKERS,
)

# An entry's page code, its API path, and who may submit it.
SUBMISSIONS = [
    ("start-day", "day-starts", LEADERS),
    ("handover", "handovers", LEADERS),
    ("move-back", "moves-back", MANAGERS),
    ("withdraw-day", "day-withdrawals", MANAGERS),
    ("sign-off", "sign-offs", MANAGERS),
    ("seals-setup", "seal-setups", MANAGERS),
    ("seal-removal", "seal-removals", LEADERS | {SU}),
    ("seal-placing", "seal-placings", LEADERS | {SU}),
    ("seal-clearance", "seal-clearances", LEADERS | {SU}),
    ("pouch-stock", "pouch-stockings", MANAGERS | {SU}),
    ("pouch-issue", "pouch-issues", LEADERS | {SU}),
    ("pouch-return", "pouch-returns", LEADERS | {SU}),
    ("pouch-cancel", "pouch-cancellations", LEADERS | {SU}),
    ("pouch-hold", "pouch-holds", LEADERS | {SU}),
    ("pouch-release", "pouch-releases", LEADERS | {SU}),
    ("pouch-draw", "pouch-draws", DESK | {SU}),
    ("card-check", "card-checks", DESK),
    ("float-issue", "float-issues", DESK | {CA}),
    ("float-return", "float-returns", DESK | {CA}),
    ("exchange", "exchanges", DESK | {CA}),
    ("opening", "openings", DESK),
    ("shift-count", "shift-counts", DESK),
    ("closing", "closings", DESK | {DE}),
    ("correct-count", "count-corrections", LEADERS),
    ("fill", "fills", LEADERS),
    ("credit", "credits", LEADERS),
    ("refuse-slip", "slip-refusals", DESK | {DE, CA}),
    ("park-slip", "slip-parkings", DESK | {DE, CA}),
    ("click", "clicks", DESK),
    ("lid", "lids", DESK),
    ("posting", "postings", DESK),
    ("box-change", "box-changes", LEADERS),
    ("soft-count", "soft-counts", LEADERS | {CT, CA}),
    ("confirm-findings", "finding-confirmations", {SU, DM}),
    ("dismiss-findings", "finding-dismissals", {SU, DM}),
    ("audit-again", "round-log-audits", {SU, DM}),
    ("separate-finding", "finding-separations", {SU, DM}),
    ("remove-log", "round-log-removals", {SU, DM}),
    ("change-house", "setup/house-changes", MANAGERS),
    ("add-shift", "setup/shifts", MANAGERS),
    ("change-shift", "setup/shift-changes", MANAGERS),
    ("add-currency", "setup/currencies", MANAGERS),
    ("add-preset-currency", "setup/preset-currencies", MANAGERS),
    ("add-denomination", "setup/denominations", MANAGERS),
    ("change-denomination", "setup/denomination-changes", MANAGERS),
    ("add-float", "setup/floats", MANAGERS),
    ("change-float", "setup/float-changes", MANAGERS),
    ("add-pit", "setup/pits", MANAGERS),
    ("change-pit", "setup/pit-changes", MANAGERS),
    ("add-table", "setup/tables", MANAGERS),
    ("add-preset-table", "setup/preset-tables", MANAGERS),
    ("change-table", "setup/table-changes", MANAGERS),
    ("copy-game", "setup/games", MANAGERS),
    ("change-game", "setup/game-changes", MANAGERS),
    ("add-drop-box", "setup/drop-boxes", MANAGERS),
    ("change-drop-box", "setup/drop-box-changes", MANAGERS),
    ("add-staff", "setup/staff", MANAGERS),
    ("change-staff", "setup/staff-changes", MANAGERS),
    ("free-pin", "setup/pin-releases", MANAGERS),
]

# Routes about one record are tried on a fill, so they are open to those who may read a fill.
PAGES = {
    "/sign-in/ /sign-in/practice/ /sign-out/ /join/{secret}/ /first-start/{secret}/": PUBLIC,
    "/ /registers/ /registers/export.{kind}": EVERYONE | {VI},
    "/waiting/ /account/ /account/tokens/{pk}/revoke/ /blank-forms/ /blank-forms/{code}/": EVERYONE,
    "/board/ /board/tables/{pk}/": EVERYONE - {CT},
    "/waiting/notices/{pk}/ /waiting/notices/routine/ /from-paper/": WORKERS,
    "/do/{code}/round/": DESK,
    "/records/{pk}/ /records/{pk}/pdf/": FLOATS | {VI},
    "/sign/": FLOATS,
    "/records/{pk}/do/void/": DESK | {CA, SU},
    "/records/{pk}/do/nobody/ /records/{pk}/do/attest/ /records/{pk}/do/override/": FLOATS - {AU},
    "/payouts/{pk}/ /payouts/{pk}/rules/ /payouts/{pk}/rules/pdf/": RESULTS | {IN, DE},
    "/setup/games/": SETUP,
    "/registers/journal/": OVERSIGHT,
    "/registers/pouches/": FLOATS - {CA},
    "/audit/ /audit/errors/ /audit/logs/{pk}/ /audit/logs/{pk}/findings.csv": OVERSIGHT,
    "/days/ /days/{day}/": RESULTS,
    "/days/{day}/report.{kind}": RESULTS | {VI},
    "/setup/ /setup/tables/ /setup/floats/ /setup/chips/ /setup/drop-boxes/ /setup/changes/": SETUP,
    "/setup/staff/ /setup/staff/{pk}/": SETUP,
    "/setup/staff/import/ /setup/staff/badges.pdf /setup/staff/{pk}/link/": MANAGERS,
}

API = {
    "./ schema/ docs/ me/ house/ currencies/ staff/ days/ pits/ tables/ periods/ boxes/": EVERYONE,
    "records/ forms/": EVERYONE | {VI},
    "forms/{code}/blank/ waiting/ notices/": EVERYONE,
    "account/tokens/ account/new-tokens/ account/token-revocations/": EVERYONE,
    "account/credential-changes/ account/pin-releases/": EVERYONE,
    "board/": EVERYONE - {CT},
    "records/{id}/ records/{id}/pdf/": FLOATS | {VI},
    "floats/": FLOATS,
    "pouches/ spare-packs/": FLOATS - {CA},
    "wheel-seals/": RESULTS | {IN},
    "games/ house-games/ table-rules/": EVERYONE,
    "payout-checks/ table-rules/{id}/pdf/": RESULTS | {IN, DE},
    "checked-rounds/": DESK,
    "journal/ anchor/": OVERSIGHT,
    "round-logs/ round-logs/{id}/ round-logs/{id}/findings.csv findings/ payout-errors/": OVERSIGHT,
    "round-log-uploads/ round-log-previews/": {SU, DM},
    "signatures/ nobody-available/ attestations/ overrides/ acknowledgements/": WORKERS,
    "joint-signatures/ routine-acknowledgements/": WORKERS,
    "voids/": DESK | {CA, SU, CT},
    "days/{day}/report/ days/{day}/report.pdf days/{day}/report.xlsx days/{day}/report.csv": RESULTS,
    "revisions/": RESULTS,
    "days/{day}/sign-off/ setup/changes/ shift-patterns/ denominations/ drop-boxes/": SETUP,
    "setup/invitations/ setup/staff-imports/ setup/staff-import-previews/": MANAGERS,
}

for _area in every("routes"):
    SUBMISSIONS += getattr(_area, "SUBMISSIONS", [])
    PAGES |= getattr(_area, "PAGES", {})
    API |= getattr(_area, "API", {})

WHO_MAY = {
    **{route: roles for group, roles in PAGES.items() for route in group.split()},
    **{
        f"/api/v1/{route.removeprefix('./')}": roles
        for group, roles in API.items()
        for route in group.split()
    },
    **{f"/do/{code}/": roles for code, _, roles in SUBMISSIONS},
    **{f"/api/v1/{path}/": roles for _, path, roles in SUBMISSIONS},
}
