from casino.records.players import NewPlayer
from tables.welfare import operations
from tests.pit import DAY
from tests.records.scenes import scene
from tests.welfare.care import Care

AT_ONCE = {"exclusion_form", "return_interview", "welfare_conversation", "watch_listing", "bankroll_link"}


@scene
def exclusion_form(pit):
    wong = Care(pit).exclude(NewPlayer("Wong"))
    return operations.write_exclusion_form, {"player": wong, "signer": pit.signer("601")}


@scene
def return_interview(pit):
    wong = Care(pit).exclude(NewPlayer("Wong"), until=DAY)
    pit.at(16, 13)
    said = {"outcome": "returns", "account": "In work again"}
    return operations.interview, {"player": wong, **said, "signer": pit.signer("601")}


@scene
def welfare_conversation(pit):
    said = {"concern": "Chasing losses", "outcome": "advised"}
    return operations.log_conversation, {"player": NewPlayer("Wong"), **said, "signer": pit.signer("601")}


@scene
def watch_listing(pit):
    given = {"player": Care(pit).add("Wong"), "reason": "Caps his bets"}
    return operations.watch_player, {**given, "signer": pit.signer("601")}


@scene
def bankroll_link(pit):
    given = {"player": Care(pit).add("Wong"), "other": Care(pit).add("Lee"), "reason": "One purse"}
    return operations.link_players, {**given, "signer": pit.signer("601")}
