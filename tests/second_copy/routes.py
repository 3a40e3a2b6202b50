from tests.whole.roles import CM, SETUP

SUBMISSIONS = [
    ("copy-to-folder", "setup/second-copy-folders", {CM}),
    ("copy-to-sftp", "setup/second-copy-servers", {CM}),
    ("copy-to-s3", "setup/second-copy-buckets", {CM}),
    ("stop-second-copy", "setup/second-copy-stops", {CM}),
]
PAGES = {"/setup/second-copy/": SETUP}
