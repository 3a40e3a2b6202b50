import os
from contextlib import closing
from pathlib import Path

import click
from django.conf import settings

from casino.backup import age, format, home_secrets
from casino.backup.files import new_file
from casino.home import PEPPER_FILE, PEPPER_VARIABLE
from casino.refusals import Refused
from office.cli import basics, shared
from office.cli.restore import backup_argument, key_option, nothing_changed_if_refused


@click.command("restore-pepper")
@backup_argument
@key_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    metavar="FILE",
    help=f"Only write it to this new file, to set {PEPPER_VARIABLE} from.",
)
@basics.home_option
def restore_pepper(file: Path, key: Path | None, out: Path | None) -> None:
    """Put the PIN pepper back from an encrypted backup. No record changes."""
    with nothing_changed_if_refused():
        with closing(format.Reader(file, age.read_keys(key) if key else [])) as reader:
            found = home_secrets.pepper_in(reader.secrets)
        if found is None:
            raise Refused(f"{file} holds no PIN pepper. Use a backup taken since the recovery key was kept.")
        content = reader.secrets[PEPPER_FILE]
        if out:
            with new_file(out) as stream:
                stream.write(content)
        else:
            _require_fit(found)
            with home_secrets.placed(settings.HOME, {PEPPER_FILE: content}, basics.progress):
                pass
    click.echo(f"The PIN pepper is in {out or settings.HOME / PEPPER_FILE}.")


def _require_fit(found: str) -> None:
    if os.environ.get(PEPPER_VARIABLE):
        raise Refused(f"The pepper comes from {PEPPER_VARIABLE} here. Add --out FILE, and set it from that.")
    shared.require_database_file()
    shared.start_without_making_secrets(pepper=found)
    from casino.backup import pepper, snapshot

    if not snapshot.holds_casino():
        raise shared.no_casino()
    if not pepper.fits():
        raise Refused("The backup's pepper is another casino's, or has been replaced. Use another backup.")
