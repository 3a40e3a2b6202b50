from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Player, Staff
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records.models import Record
from casino.records.record_types import body_of
from casino.refusals import Invalid
from casino.web.fields import KnownPlayerField, NearDateField, PlayerField, ReasonField, SignerField
from casino.web.submissions import PageOptions, Submission
from tables.logbook.models import MAX_ACCOUNT
from tables.players.operations.bars import voidable_exclusions
from tables.players.submissions import START_FROM_THEIR_PAGE
from tables.welfare import operations
from tables.welfare.models import Conversation, ReturnInterview
from tables.welfare.record_types import CARER, CARERS, LIST_KEEPER, LIST_KEEPERS


class AboutAPlayer(Submission):
    button = "Sign"
    subject: ClassVar[tuple[str, ...]] = ("player",)
    acts_on = ()

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        raise Invalid(START_FROM_THEIR_PAGE)


class ExclusionFormSubmission(AboutAPlayer):
    """Write the form of a self-exclusion that already holds. Attach the paper that the player signs."""

    code, path, title = "exclusion-form", "exclusion-forms", "Self-exclusion form"
    operation = operations.write_exclusion_form

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        remarks = ReasonField(
            required=False, help_text="What they were told, and anything that they asked for."
        )
        signer = SignerField(CARERS, label=CARER.label)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        voidable_exclusions(given["player"], timezone.now())
        return PageOptions(player=given["player"])

    def after(self, answer: Record) -> str | None:
        return answer.get_absolute_url()


class InterviewSubmission(AboutAPlayer):
    """A manager interviews a self-excluded player whose term has run. Only this lets them play again."""

    code, path, title = "return-interview", "return-interviews", "Return interview"
    operation = operations.interview
    private = True

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        account = ReasonField(label="What was said", max_length=MAX_ACCOUNT)
        outcome = serializers.ChoiceField(ReturnInterview.Outcome.choices)
        until = NearDateField(
            label="Last day of a new term", required=False, help_text="If they stay excluded."
        )
        signer = SignerField(MANAGERS, label="Manager")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        ended = operations.check_may_be_interviewed(given["player"], timezone.now())
        return PageOptions(player=given["player"], facts=[("The term that has run", str(ended[0]))])


class ConversationSubmission(Submission):
    """Log a conversation about a player's welfare, and what came of it."""

    code, path, title, button = (
        "welfare-conversation",
        "welfare-conversations",
        "Welfare conversation",
        "Sign",
    )
    operation = operations.log_conversation
    acts_on = ()
    private = True

    class Input(serializers.Serializer):
        player = PlayerField()
        concern = ReasonField(label="What led to it")
        account = ReasonField(label="What was said", max_length=MAX_ACCOUNT, required=False)
        outcome = serializers.ChoiceField(Conversation.Outcome.choices)
        signer = SignerField(CARERS, label=CARER.label)

    def after(self, answer: Record) -> str | None:
        """A player who has asked to be excluded is not, until that has been entered."""
        talk = body_of(answer, Conversation)
        if talk.outcome != Conversation.Outcome.EXCLUDED or not answer.author.holds(PIT_LEADERS):
            return None
        given = {"player": talk.player_id, "kind": Player.Bar.SELF_EXCLUDED}
        return reverse("submission", args=["bar-player"], query=given)


class MarkInput(serializers.Serializer):
    player = KnownPlayerField()
    reason = ReasonField()
    signer = SignerField(LIST_KEEPERS, label=LIST_KEEPER.label)


class WatchSubmission(Submission):
    """Put a player on the watch list. They are marked wherever they are named, and may still play."""

    code, path, title, button = "watch-player", "player-watches", "Watch a player", "Sign"
    operation = operations.watch_player
    acts_on = ()

    class Input(serializers.Serializer):
        player = PlayerField()
        reason = ReasonField(label="What to watch for", help_text="Inspectors and cashiers read this too.")
        signer = SignerField(LIST_KEEPERS, label=LIST_KEEPER.label)


class StopWatchingSubmission(AboutAPlayer):
    """Take a player off the watch list."""

    code, path, title = "stop-watching", "player-watch-ends", "Take off the watch list"
    operation = operations.stop_watching

    class Input(MarkInput):
        pass

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        standing = operations.check_watched(given["player"])
        return PageOptions(
            facts=[(f"From {each.record.author_name}", each.record.reason) for each in standing]
        )


class LinkSubmission(AboutAPlayer):
    """Note that two players share one bankroll."""

    code, path, title = "link-players", "player-links", "Shared bankroll"
    operation = operations.link_players

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        other = PlayerField(label="Shares a bankroll with")
        reason = ReasonField(label="How it is known")
        signer = SignerField(LIST_KEEPERS, label=LIST_KEEPER.label)


class UnlinkSubmission(AboutAPlayer):
    """Note that two linked players do not share a bankroll after all."""

    code, path, title = "unlink-players", "player-link-ends", "End a link"
    operation = operations.unlink_players
    subject = ("player", "other")

    class Input(MarkInput):
        other = KnownPlayerField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        standing = operations.check_linked(given["player"], given["other"])
        return PageOptions(
            facts=[(f"From {each.record.author_name}", each.record.reason) for each in standing]
        )
