"""Passwords, PINs, two-step sign-in and tokens. Only their owner chooses one, and every change is logged."""

from datetime import datetime, timedelta

from axes.utils import reset as forget_wrong_passwords
from django.contrib.auth.hashers import make_password
from django.db.models import Exists, OuterRef
from django.utils.translation import ngettext

from casino.house import totp
from casino.house.models import Account, ApiToken, Invitation, Reset, Staff
from casino.house.roles import CASINO_MANAGERS, EVERYONE, MANAGERS, SENIOR, WORKERS, Role
from casino.records import journal, notices, pins
from casino.records.models import JournalEntry
from casino.records.operations import OperationContext, Pin, Signer, operation
from casino.refusals import Forbidden, Invalid, Refused
from office.accounts import queries
from office.accounts.credentials import Authenticator, Credentials, Owner, Secret

LINK_LIFE = timedelta(days=3)
MAX_TOKEN_DAYS = 366
MAX_TOKENS = 20


def open_account(staff: Staff) -> Account:
    """It lets nobody in until its owner has chosen a password or a PIN."""
    return Account.objects.create(staff=staff, username=staff.number, password=make_password(None))


def close_account(staff: Staff) -> None:
    """For a leaver. No password, PIN or token works again if they are switched back on."""
    Account.objects.filter(staff=staff).update(password=make_password(None), pin_hash="", totp_salt="")
    cancel_links(staff)
    _unlock_pin(staff, by=journal.current().by)
    _revoke_tokens(staff)


def store_credentials(staff: Staff, credentials: Credentials, *, how: str) -> None:
    notices.log_change(staff, f"Chose {_store_hashes(staff, credentials)} {how}")


def _store_hashes(staff: Staff, credentials: Credentials) -> str:
    """Gives what was chosen, in words."""
    account = Account.objects.filter(staff=staff)
    chose = []
    if credentials.password_hash:
        account.update(password=credentials.password_hash)
        forget_wrong_passwords(username=staff.number)
        chose.append("a password")
    if credentials.pin_hash:
        account.update(pin_hash=credentials.pin_hash, pin_length=credentials.pin_length)
        _unlock_pin(staff, by=journal.current().by)
        chose.append("a PIN")
    if not chose:
        raise Invalid("Give a new password, a new PIN or both.")
    account.update(has_chosen=True)
    return " and ".join(chose)


@operation(EVERYONE)
def change_credentials(ctx: OperationContext, *, owner: Owner, credentials: Credentials) -> Staff:
    store_credentials(_require_owner(ctx, owner), credentials, how="under My account")
    return ctx.by


@operation(MANAGERS, pin=Pin.EACH_TIME, title="Let them choose a PIN and password")
def invite(ctx: OperationContext, *, staff: Staff, secret: Secret) -> Staff:
    """Make the one-time link by which a person chooses their PIN and password. It replaces any earlier."""
    _require_authority(ctx.by, staff)
    _issue_link(staff, secret)
    return staff


def invite_from_the_command_line(
    *, staff: Staff, secret: Secret, now: datetime, lost_phone: bool = False
) -> None:
    """For when no manager can sign in. Whoever runs it already has access to the database."""
    with journal.writing("invite", by=None, now=now):
        staff.refresh_from_db()
        _issue_link(staff, secret)
        if lost_phone:
            _reset_two_step(staff, "from the command line")


def _issue_link(staff: Staff, secret: Secret) -> None:
    if Role.VISITOR in staff.roles and not staff.may_sign_in(journal.current().now):
        raise Refused(f"The visit of {staff} is over. Admit them again, under Inspection.", field="staff")
    if not staff.active:
        raise Refused(f"{staff} has been switched off. Switch them on first.", field="staff")
    cancel_links(staff)
    entry = journal.current()
    Invitation.objects.create(
        staff=staff, digest=secret.digest, expires_at=entry.now + LINK_LIFE, issued_by=entry.by
    )
    notices.log_change(staff, "One-time link issued, to choose a PIN and password")


def cancel_links(staff: Staff) -> None:
    Invitation.objects.filter(staff=staff).delete()


def accept_invitation(
    *, secret: Secret, credentials: Credentials, now: datetime, witness: Signer | None = None
) -> Staff:
    """A reset is logged under whoever issued the link, since nothing shows that its owner used it."""
    with journal.writing("accept_invitation", by=None, now=now) as entry:
        # Read under the lock: of two tabs that send the same link, one is refused.
        invitation, staff = queries.invitation(secret, now=now)
        if staff.holds(WORKERS) and not credentials.pin_hash:
            raise Invalid("Choose a PIN: it is how you sign forms.", field="new_pin")
        cancel_links(staff)
        issuer = str(invitation.issued_by or "the command line")
        if staff.account.has_chosen:
            entry.by = invitation.issued_by
            _reset_credentials(staff, credentials, by_name=issuer, witness=witness)
        else:
            entry.by = staff
            store_credentials(staff, credentials, how=f"by a one-time link from {issuer}")
        return staff


def _reset_credentials(
    staff: Staff, credentials: Credentials, *, by_name: str, witness: Signer | None
) -> None:
    entry = journal.current()
    if witness:
        _check_witness(witness.staff, staff)
        if queries.has_doubtful_password(staff) and not credentials.password_hash:
            raise Invalid(
                "Choose a new password too. Your last reset had no witness, so somebody else may know it.",
                field="new_password",
            )
    seen = f"witnessed by {witness.staff}" if witness else "with no witness"
    chosen = _store_hashes(staff, credentials)
    if last := Reset.objects.filter(staff=staff, witnessed=False).first():
        # Whoever chose those credentials could have made a token with them.
        for token in queries.live_tokens(staff, now=entry.now).filter(created_at__gte=last.at):
            token.revoke()
    Reset.objects.filter(staff=staff).delete()
    Reset.objects.create(staff=staff, at=entry.now, by_name=by_name, witnessed=bool(witness))
    notices.log_change(staff, f"Reset: {chosen} chosen by one-time link, {seen}")
    pins.announce_reset(staff, f"The credentials of {staff} were reset by {by_name}: {chosen}, {seen}.")


def _check_witness(witness: Staff, staff: Staff) -> None:
    entry = journal.current()
    if witness in (staff, entry.by):
        raise Invalid(f"The witness is neither {staff} nor whoever issued this link.", field="witness")
    # Otherwise one person could reset two PINs, and have each vouch for the other.
    if any(reset.is_in_doubt(entry.now) for reset in Reset.objects.filter(staff=witness)):
        raise Refused(
            f"The PIN of {witness} was itself reset with no witness. Ask someone else.", field="witness"
        )


@operation(MANAGERS, pin=Pin.EACH_TIME)
def free_pin(ctx: OperationContext, *, staff: Staff) -> Staff:
    _require_authority(ctx.by, staff)
    return _free_pin(ctx, staff, "Locked PIN freed by a manager")


@operation(EVERYONE)
def free_own_pin(ctx: OperationContext, *, owner: Owner) -> Staff:
    return _free_pin(ctx, _require_owner(ctx, owner), "Locked PIN freed by its owner, with their password")


def _free_pin(ctx: OperationContext, staff: Staff, text: str) -> Staff:
    if not Account.objects.get(staff=staff).pin_locked:
        raise Refused(f"The PIN of {staff} is not locked.")
    _unlock_pin(staff, by=ctx.by)
    notices.log_change(staff, text)
    return staff


def _unlock_pin(staff: Staff, *, by: Staff | None) -> None:
    Account.objects.filter(staff=staff).update(pin_misses=0)
    # The entry that raises such an alert is made in the name of the PIN's owner.
    theirs = JournalEntry.objects.filter(entry=OuterRef("entry"), by=staff)
    for alert in notices.open_notices().filter(Exists(theirs), kind="pin_locked"):
        notices.end(alert, by=by or staff, note="The PIN is no longer locked.")


@operation(MANAGERS)
def turn_on_two_step(ctx: OperationContext, *, owner: Owner, phone: Authenticator) -> Staff:
    account = Account.objects.get(staff=_require_owner(ctx, owner))
    if account.has_two_step:
        raise Refused("Two-step sign-in is already on. To move to a new phone, turn it off first.")
    step = totp.step_of(phone.code, account, phone.salt, now=ctx.now)
    if step is None:
        advice = "Type the six digits that it shows now, and check the phone's clock."
        raise Invalid(f"That is not the app's code for this key. {advice}", field="code")
    Account.objects.filter(pk=account.pk).update(totp_salt=phone.salt, totp_step=step)
    notices.log_change(ctx.by, "Two-step sign-in turned on")
    _revoke_tokens(ctx.by)
    return ctx.by


@operation(EVERYONE)
def turn_off_two_step(ctx: OperationContext, *, owner: Owner) -> Staff:
    return _end_two_step(_require_owner(ctx, owner), "by its owner")


@operation(MANAGERS, pin=Pin.EACH_TIME)
def reset_two_step(ctx: OperationContext, *, staff: Staff) -> Staff:
    """For a lost phone."""
    _require_authority(ctx.by, staff)
    return _reset_two_step(staff, f"by {ctx.by}")


def _reset_two_step(staff: Staff, how: str) -> Staff:
    _end_two_step(staff, how)
    pins.announce_reset(staff, f"The two-step sign-in of {staff} was turned off {how}.")
    return staff


def _end_two_step(staff: Staff, how: str) -> Staff:
    if not Account.objects.filter(staff=staff).exclude(totp_salt="").update(totp_salt=""):
        raise Refused(f"{staff} does not use two-step sign-in.")
    forget_wrong_passwords(username=staff.number)
    notices.log_change(staff, f"Two-step sign-in turned off {how}")
    return staff


@operation(EVERYONE)
def make_token(ctx: OperationContext, *, owner: Owner, name: str, days: int, secret: Secret) -> ApiToken:
    staff = _require_owner(ctx, owner)
    name = " ".join(name.split())
    if not 0 < len(name) <= 60 or not name.isprintable():
        raise Invalid("Say what the token is for, in up to 60 characters.", field="name")
    if not 1 <= days <= MAX_TOKEN_DAYS:
        raise Invalid(f"A token lasts from 1 to {MAX_TOKEN_DAYS} days.", field="days")
    if queries.live_tokens(staff, now=ctx.now).count() >= MAX_TOKENS:
        raise Refused(f"You already have {MAX_TOKENS} tokens. Revoke one first.")
    notices.log_change(staff, f"API token “{name}” made, for {days} {ngettext('day', 'days', days)}")
    return ApiToken.objects.create(
        account=staff.account,
        name=name,
        digest=secret.digest,
        created_at=ctx.now,
        expires_at=ctx.now + timedelta(days=days),
    )


@operation(EVERYONE, pin=Pin.RECENT)
def revoke_token(ctx: OperationContext, *, token: ApiToken) -> ApiToken:
    """One's own or, for a manager, anyone's."""
    owner = token.account.staff if ctx.by.holds(MANAGERS) else ctx.by
    live = queries.live_tokens(owner, now=ctx.now).filter(pk=token.pk).first()
    if live is None:
        raise Refused("That is not one of your tokens, or it has already ended.", field="token")
    notices.log_change(owner, f"API token “{live.name}” revoked")
    return live.revoke()


def _revoke_tokens(staff: Staff) -> None:
    for token in queries.live_tokens(staff, now=journal.current().now):
        token.revoke()


def _require_owner(ctx: OperationContext, owner: Owner) -> Staff:
    if owner.staff.pk != ctx.by.pk:
        raise Forbidden("Only its owner changes an account.")
    return ctx.by


def _require_authority(manager: Staff, staff: Staff) -> None:
    if staff.pk == manager.pk:
        # Otherwise anyone at a manager's signed-in screen could take over that manager's signature.
        raise Forbidden("Your own password and PIN are under My account, where they need your password.")
    if staff.roles & MANAGERS and not manager.holds(CASINO_MANAGERS):
        raise Forbidden(f"{staff} is a manager. Only a casino manager resets a manager's sign-in or PIN.")
    if staff.roles & SENIOR and not manager.holds(CASINO_MANAGERS):
        raise Forbidden(
            f"{staff} is a compliance officer. Only a casino manager resets their sign-in or PIN."
        )
