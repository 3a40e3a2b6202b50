from tests.disputes.desk import BOTH, Desk, picture
from tests.whole.roles import CA, CO, DESK, EVERYONE, IN, LEADERS, MANAGERS, RESULTS, SU, VI

READERS = RESULTS | {IN}

SUBMISSIONS = [
    ("dispute", "dispute-openings", DESK),
    ("dispute-note", "dispute-notes", DESK | {SU}),
    ("dispute-decision", "dispute-decisions", DESK),
    ("dispute-escalation", "dispute-escalations", DESK),
    ("dispute-regulator-request", "dispute-regulator-requests", DESK),
    ("dispute-referral", "dispute-referrals", DESK),
    ("dispute-limit", "dispute-limits", MANAGERS),
    ("dispute-times", "dispute-times", MANAGERS),
    ("attachment-withdrawal", "attachment-withdrawals", LEADERS | {SU, CO}),
]
# A file opens to whoever may read its record, which in the tour is a dispute.
PAGES = {
    "/disputes/ /disputes/{pk}/ /disputes/{pk}/pdf/": READERS,
    "/disputes/{pk}/check/": DESK,
    "/records/{pk}/files/": DESK | {SU, CO},
    "/attachments/{pk}/file/ /attachments/{pk}/preview/file/": READERS | {VI},
}
API = {
    "disputes/ disputes/{id}/ disputes/{id}/case.pdf dispute-settings/": READERS,
    "attachments/{id}/file/": READERS | {VI},
    "attachments/": EVERYONE | {VI},
    "attachment-uploads/": DESK | {SU, CA, CO},
}


def dress(tour):
    desk = Desk(tour.pit)
    tour.dispute = desk.open(table="OPEN", claimed=20, held=10, player_account="It was a straight up.")
    desk.note(tour.dispute, payout_check=desk.check("OPEN", recorded=340), video="Camera 4, 12:05")
    tour.attachment = desk.attach(tour.dispute, caption="The layout")


def grow(tour, name):
    desk = Desk(tour.pit)
    desk.decide(desk.open(table=f"R{name}", **BOTH), payment=10)
    desk.pass_up(desk.open("card_call", f"B{name}"), "manager")
    desk.note(tour.dispute, staff_account=f"Thought {name}.")
    desk.attach(tour.dispute, picture(size=(int(name), 10)))


def subjects(tour):
    about_it = {code: {"dispute": tour.dispute.pk} for code, _, _ in SUBMISSIONS[1:6]}
    return about_it | {"attachment-withdrawal": {"attachment": tour.attachment.pk}}


def addresses(tour):
    routes = [*" ".join(PAGES).split(), *(f"/api/v1/{route}" for route in " ".join(API).split())]
    keys = {route: (tour.attachment if "attachments" in route else tour.dispute).pk for route in routes}
    return {route: route.format(pk=key, id=key) for route, key in keys.items()}
