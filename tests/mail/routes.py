from tests.whole.roles import CM, MANAGERS, OVERSIGHT, SETUP

SUBMISSIONS = [
    ("mail-addresses", "setup/mail-address-changes", {CM}),
    ("test-mail", "setup/test-mails", MANAGERS),
]
PAGES = {"/setup/mail/": SETUP}
API = {"journal/proofs/": OVERSIGHT}
