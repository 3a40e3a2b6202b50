"""Plays a practice casino, serves it on loopback, fuzzes it and verifies it: python -m tests.api.fuzzing

On SQLite, or in the empty PostgreSQL database that DATABASE_URL names.
"""

import argparse
import os
import sys
from pathlib import Path

from benchmarks.harness import empty_casino
from tests.commands.running import pitbook, serving


def fuzz(*, seed, examples, only):
    from office.accounts.practice import PASSWORD, PIN
    from office.demo.run import play
    from tests.api.fuzzing.fuzzer import Fuzzer

    play(days=1, tables=8, seed=seed)
    home = Path(os.environ["PITBOOK_HOME"])
    database = {"DATABASE_URL": os.environ.get("DATABASE_URL", "")}
    with serving("serve", home, PITBOOK_REQUESTS_A_MINUTE=0, **database) as server:
        fuzzer = Fuzzer(f"http://127.0.0.1:{server.port}", seed=seed, pin=PIN, password=PASSWORD)
        fuzzer.run(examples=examples, tries=6, edges=True, only=only)
        print(fuzzer.report(), "Never taken:", *fuzzer.never_taken, sep="\n", flush=True)
    verified = pitbook("verify", PITBOOK_HOME=home, **database)
    print(verified.stdout)
    return 1 if fuzzer.failures or verified.returncode else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--examples", type=int, default=5, help="cases for each operation")
    parser.add_argument("--only", default="", help="a regular expression, such as 'POST .*/fills/'")
    arguments = parser.parse_args()
    with empty_casino():
        sys.exit(fuzz(**vars(arguments)))
