"""What a witness does about what it sees: the alarm, its acceptance, and a casino's silence."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from casino.mail import NotSent, Rejected, Server
from casino.refusals import Refused
from casino.witness import checks
from casino.witness.client import Casino, NoAnswer, TokenRefused
from casino.witness.store import Store, now

HOW_TO_ACCEPT = (
    "Find out why. The alarm stays raised until it is accepted: "
    'run the same command with --accept "THE REASON", which keeps the old evidence.'
)


@dataclass(frozen=True)
class Watch:
    casino: Casino
    silent_after: timedelta
    server: Server | None = None
    addresses: Sequence[str] = ()

    def look(self, store: Store, *, whole: bool) -> None:
        """It leaves the alarm raised, or the new head kept. It raises `NoAnswer` if neither."""
        before = store.head
        try:
            finding = (checks.whole if whole else checks.quick)(self.casino, store)
        except TokenRefused as refusal:
            if not (finding := checks.who_refused(refusal, self.casino, store)):
                raise
        if finding and not whole:
            # A quick look does not find the first entry that changed. The casino may now take it all back.
            with suppress(NoAnswer):
                finding = checks.whole(self.casino, store) or finding
        if finding:
            alarm = f"{finding.text} The last anchor kept is {store.anchor}." if store.head else finding.text
            store.set(alarm=alarm, alarm_at=now())
            self._tell(store, "ALARM: history has changed", f"{alarm}\n\n{HOW_TO_ACCEPT}")
            return
        was_silent = store.get("silence_told")
        store.set(heard_at=now(), silence_told="")
        store.save()
        if was_silent:
            self._tell(store, "The casino answers again", f"Its history holds, up to {store.anchor}.")
        if store.head != before:
            store.log(f"Anchor {store.anchor}")

    def accept(self, store: Store, reason: str) -> str:
        """Hold the casino to its journal as it is now. What no longer matches is set aside, and kept."""
        if not store.get("alarm"):
            raise Refused("No alarm is raised, so there is nothing to accept.")
        was, count = store.anchor, 0
        if finding := checks.whole(self.casino, store, accepting=True):
            count = store.set_aside(finding.entry)
            if checks.whole(self.casino, store, accepting=True):
                raise Refused("The journal changed again just now. The alarm stays raised.")
        text = (
            f"The alarm of {store.get('alarm_at')} is accepted: {reason}\n"
            f"Entries set aside: {count:,}. The anchor was {was}, and is now {store.anchor}."
        )
        store.set(alarm="", heard_at=now())
        self._tell(store, "The alarm was accepted", text)
        return text

    def silence(self, store: Store, cause: str) -> str:
        """What to say if the casino has proved nothing for too long. It is mailed once."""
        heard_at = store.get("heard_at")
        if abs(datetime.now(UTC) - datetime.fromisoformat(heard_at)) < self.silent_after:
            return ""
        text = f"The casino has been silent too long: it has proved nothing since {heard_at}."
        if not store.get("silence_told"):
            store.set(silence_told=now())
            self._tell(store, "The casino is silent", f"{text}\n{cause}")
        return text

    def send_mail(self, store: Store) -> str:
        """Returns what went wrong, if anything. What is not sent waits for the next look or run."""
        if self.server is None:
            return ""
        failure = ""
        for key, address, subject, body in store.unsent():
            try:
                self.server.send(address, subject, body, key=key)
            except NotSent as error:
                failure = f"Mail to {address} was not sent, and will be tried again. {error.message}"
                if not isinstance(error, Rejected):
                    break
            else:
                store.sent(key)
                store.save()
        return failure

    def _tell(self, store: Store, heading: str, text: str) -> None:
        store.post(self.addresses, f"Pitbook witness of {self.casino}. {heading}", text)
        store.save()
        store.log(f"{heading} at {self.casino}. {text}")
