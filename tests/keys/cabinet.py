"""Plays the keys' forms through the operations, in few words. Keys are names."""

from surveillance.keys import operations
from surveillance.keys.models import Key


class Cabinet:
    def __init__(self, pit):
        self.pit = pit

    def key(self, name):
        return Key.objects.get(name=name)

    def holder(self, name):
        holder = self.key(name).holder
        return holder and holder.number

    def add(self, name, opens="floats", roles=("pit_boss", "inspector")):
        return operations.add_key(self.pit.act("601"), name=name, opens=opens, roles=roles)

    def change(self, name, *, active=True, roles=None, **more):
        key = self.key(name)
        roles = roles or key.roles
        return operations.change_key(self.pit.act("601"), key=key, roles=roles, active=active, **more)

    def give(self, *names, to="201", sign=True, paper=None):
        act, keys = self.pit.act("501", paper=paper), [self.key(name) for name in names]
        record = operations.issue_keys(act, keys=keys, staff=self.pit.person(to))
        return self.pit.finish(record) if sign else self.pit.fresh(record)

    def take_back(self, *names, by=None, sign=True, paper=None):
        act, keys = self.pit.act("501", paper=paper), [self.key(name) for name in names]
        record = operations.return_keys(act, keys=keys, staff=by and self.pit.person(by))
        return self.pit.finish(record) if sign else self.pit.fresh(record)
