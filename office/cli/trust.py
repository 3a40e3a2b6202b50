import click
from django.conf import settings

from casino import startup
from casino.home import TLS_FOLDER, find_home
from casino.tls import authority, links, names
from office.cli import basics, https
from office.cli.basics import Stop


@click.command()
@click.option(
    "--new-authority",
    is_flag=True,
    help="Replace it, for new names or because its key was stolen. Every tablet must then trust the new one.",
)
@basics.home_option
def trust(new_authority: bool) -> None:
    """Show how a tablet trusts the house's certificate authority."""
    home = find_home()
    none = Stop(f"{home} has no certificate authority. `pitbook serve --host 0.0.0.0` makes one.")
    if not (home / TLS_FOLDER).is_dir():
        raise none
    startup.start_django()
    if new_authority:
        hosts = names.whole_names([*settings.ALLOWED_HOSTS, *names.machine_names()])
        made, _ = authority.find_or_make(home, hosts, anew=True)
        basics.progress(f"{https.made(made)} Remove the earlier one from each.")
    if (found := authority.find(home)) is None:
        raise none
    click.echo("\n".join(https.how_to_trust(found, links.served_origin())))
    click.echo(f"It is good for private addresses, and for names under: {', '.join(found.domains)}")
    click.echo(f"Programs trust the file {home / TLS_FOLDER / authority.CERTIFICATE_FILE}")
