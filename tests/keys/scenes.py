from surveillance.keys import operations
from tests.keys.cabinet import Cabinet
from tests.records.scenes import scene


@scene
def key_issue(pit):
    pit.start_day()
    return operations.issue_keys, {"staff": pit.person("201"), "keys": [Cabinet(pit).add("Lids")]}


@scene
def key_return(pit):
    pit.start_day()
    cabinet = Cabinet(pit)
    cabinet.give(cabinet.add("Lids").name)
    return operations.return_keys, {"staff": pit.person("201"), "keys": [cabinet.key("Lids")]}
