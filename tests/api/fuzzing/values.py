"""Values that get a request past its first checks, and values that are known to be awkward."""

import base64
from contextlib import suppress
from datetime import timedelta
from io import BytesIO

from django.utils import timezone
from PIL import Image
from rest_framework.serializers import ValidationError

from casino.house.models import Day, Player, Shift, Staff
from casino.house.roles import MANAGERS
from casino.records.content import content_of
from casino.records.models import Attachment, Record, Status
from casino.records.record_types import RECORD_TYPES
from casino.refusals import Refused
from casino.web.fields import RowField
from casino.web.submissions import PageOptions
from office.days.queries import to_acknowledge
from surveillance.audit.models import Finding, RoundLog
from surveillance.cards.models import Pouch
from surveillance.wheels.models import RouletteWheel
from tables.floor.models import Pit, Table
from tables.payouts.models import TableRules

# Whatever is not listed here, or by the route's own input, is made up from its type.
ROWS = {
    "table": (Table, "name"),
    "pit": (Pit, "name"),
    "staff": (Staff, "number"),
    "leaving": (Staff, "number"),
    "shift": (Shift, "name"),
    "post": (Table, "name"),
    "player": (Player, "pk"),
    "pouches": (Pouch, "number"),
    "finding": (Finding, "pk"),
    "findings": (Finding, "pk"),
    "record": (Record, "pk"),
}
IDS = {
    "attachments": Attachment,
    "players": Player,
    "records": Record,
    "roulette-wheels": RouletteWheel,
    "round-logs": RoundLog,
    "table-rules": TableRules,
}
WORDS = {
    "currency": ["USD"],
    "bet": ["17", "red", "14/17", "voisins", "dozen 2"],
    "result": ["17", "0", "no spin"],
    "cards": ["Ah Kd", "7h 7d 7c", "2c 3c 4c 5c 6c"],
    "dealer_cards": ["9s 8s", "Ks Ad 4h 9h Jd"],
    "multipliers": ["17x100"],
    "colour": ["#2e7d32"],
    "code": ["EUR", "KES", "JPY", "BHD"],
    "letter": list("DENQXZ"),
    "new_pin": ["7391"],
    "new_password": ["a long wait for the shoe"],
    "time_zone": ["Africa/Nairobi", "Europe/London"],
    "numbers": ["17", "32", "5"],
    "again": ["17", "32", "5"],
    "q": ["fill", "a"],
    **{name: ["QH", "10S", "joker"] for name in ("damaged", "missing", "extra")},
}
AWKWARD = {
    "integer": [0, -1, 2**15, 2**31, 2**63 - 1, 10**30],
    "decimal": ["0", "-5", "0.01", "0.001", "999999999999", "9" * 20],
    "date": ["0001-01-01", "1969-12-31", "2999-12-31", "9999-12-31"],
    "date-time": [
        "0001-01-01T00:00+14:00",
        "1971-01-01T00:00Z",
        "2999-12-31T23:59",
        "9999-12-31T23:59-12:00",
    ],
    "time": ["00:00", "23:59:59.999999", "12:00+03:00"],
    "month": ["0000-01", "0001-01", "1969-12", "2999-12", "9999-12"],
    "string": [
        "",
        " ",
        "a\0b",
        "\x01",
        "\uffff",
        "a\r\nb",
        "²",
        "٣",
        "=1+1",
        "<b>%s{0}\\",
        "9" * 5000,
        "/",
        "\u0301",
    ],
    "binary": [b"", b"\0", b"\xff\xfe", b"PK\x03\x04", b"%PDF-", b"\x89PNG\r\n\x1a\n", b'a,b\n"', b",\n,\n"],
    "object": [{}, {"0": 1}, {"25": 0}, {"25": 10**6}, {"9" * 20: 1}],
}


def kind_of(name, shape):
    if name == "month":
        return "month"
    if name in ("starts", "ends"):
        return "time"
    return shape["format"] if shape.get("format") in AWKWARD else shape.get("type")


class Values:
    """Reads the casino that is being served. Shapes are the schema's, with references resolved."""

    def __init__(self, luck, *, pin, password):
        self.luck, self.pin, self.password = luck, pin, password

    def pick(self, options, otherwise=1):
        options = list(options)
        return self.luck.choice(options) if options else otherwise

    def row(self, model, column="pk", **only):
        rows = model.objects.filter(**only).order_by("pk").values_list(column, flat=True)
        # Mostly from the set-up or the latest, which are what is in play.
        rows = list(rows)
        found = self.pick(self.pick([rows, rows[:12], rows[-5:]]))
        return found if isinstance(found, int) else str(found)

    def person(self, roles):
        return self.pick([staff for staff in Staff.objects.order_by("pk") if staff.holds(roles)], None)

    def signer(self, staff):
        return {"staff": staff.number if staff else "0", "pin": self.pin}

    def awkward(self, name, shape):
        """Every awkward value for a field. Text goes the same way in most, so it is only sampled."""
        if shape.get("type") == "array":
            items = self.awkward(name, shape["items"])
            return [[], [self.real(name, shape["items"])] * 2, *([item] for item in items)]
        if "properties" in shape:
            parts = shape["properties"].items()
            return [
                self.real(name, shape) | {part: odd}
                for part, inner in parts
                for odd in self.awkward(part, inner)
            ]
        kind = kind_of(name, shape)
        if "enum" in shape or kind not in AWKWARD:
            return [None]
        if kind == "string":
            # A letter can grow when its case is changed.
            longest = [self.pick("ßİ9") * shape["maxLength"]] if "maxLength" in shape else []
            return [*self.luck.sample(AWKWARD[kind], 2), *longest]
        if kind == "integer" and {"minimum", "maximum"} <= shape.keys():
            return [shape["minimum"], shape["maximum"]]
        return AWKWARD[kind]

    def real(self, name, shape, field=None, path=""):
        kind, now = kind_of(name, shape), timezone.localtime()
        if "enum" in shape:
            return self.pick(shape["enum"])
        if set(shape.get("properties", ())) == {"staff", "pin"}:
            return self.signer(self.person(field.roles if field and name != "manager" else MANAGERS))
        if isinstance(field, RowField):
            if field.model is Record:
                return self._record(name)
            options = field.options()
            return self.pick(options)[0] if options else self.row(field.model, field.column)
        if kind == "array":
            return [self.real(name, shape["items"], path=path) for _ in range(self.pick([1, 1, 2]))]
        if "properties" in shape:
            parts = shape["properties"].items()
            wanted = {*shape.get("required", ()), self.pick(["bet", "bet", "cards"])}
            return {part: self.real(part, inner) for part, inner in parts if part in wanted}
        if name == "id":
            model = IDS.get(path.split("/")[3]) if path else None
            return self.row(model) if model else self._record("dispute")
        if name == "code" and "forms" in path:
            return self.pick(RECORD_TYPES)
        if name in ("slot", "opens", "closes"):
            return self.luck.randrange(48)
        if name == "password":
            return self.password
        if name == "file":
            return self._file(path)
        if "stockings" in path and name == "pouches":
            return f"P-{self.luck.randrange(10**9)}"
        if name in ROWS:
            return self.row(*ROWS[name])
        if name in WORDS:
            return self.pick(WORDS[name])
        if kind == "date" or name in ("day", "date"):
            return self.pick([self.row(Day, "date"), str(now.date() + timedelta(self.pick([-1, 0, 1])))])
        if kind == "month":
            return self.row(Day, "date")[:7]
        if kind == "date-time":
            hours = self.luck.uniform(0, 3) * (1 if name in ("until", "expected") else -1)
            return (now + timedelta(hours=hours * 2 - 6 * (name == "arrived"))).isoformat()
        if kind == "integer":
            least = shape.get("minimum", 1)
            return self.luck.randint(least, min(least + 8, shape.get("maximum", 10**6)))
        made = {
            "decimal": ["5", "25", "100", "500", "12000"],
            "time": ["06:00", "14:30", "23:00"],
            "boolean": [True, False, False],
            "object": [{"25": 20}, {"5": 40, "100": 20}, {"100": 1}, {"5000": 20}],
        }
        return self.pick(made.get(kind, [f"N{self.luck.randrange(10**5)}"]))

    def pieces(self, currency, kind):
        """A figure for every value, as a count must have."""
        values = currency.denominations.filter(kind=kind, active=True).order_by("value")
        return {currency.plain(each.value): self.pick([0, 20, 20, 40]) for each in values}

    def proposed(self, entry, staff, staged):
        """What the entry's page would offer: a subject that is ready for it, and values."""
        fields = entry.Input().fields if hasattr(entry, "code") else None
        for _ in range(12 if fields else 0):
            with suppress(Refused, ValidationError):
                values = {
                    name: staged.get(name) or self._subject(entry, name, fields[name])
                    for name in entry.subject
                }
                if None in values.values():
                    break
                given = {name: fields[name].run_validation(value) for name, value in values.items()}
                page = entry.page_options(staff, given)
                for name, pieces in page.expected.items():
                    values[name] = {page.currency.plain(value): count for value, count in pieces.items()}
                values |= {name: value for name, value in page.initial.items() if value not in (None, "")}
                values |= self.pick([proposal.values for proposal in page.proposals], {})
                values.pop("signer", None)
                return values | staged, page
        return staged, PageOptions()

    def _subject(self, entry, name, field):
        if offered := entry.subjects(name):
            return self.pick(offered)[0]
        if isinstance(field, RowField):
            return self.real(name, {}, field) if field.model.objects.exists() else None
        return None

    def to_sign(self, record=None):
        """A place that is due on this record, or on any that is pending, and somebody whom it admits."""
        pending = Record.objects.filter(standing__status=Status.PENDING).order_by("pk")
        record = pending.filter(pk=record).first() if record else self.pick(pending, None)
        places = content_of(record).slots if record else []
        if not (due := self.pick([place for place in places if place.due], None)):
            return None
        signed = {place.signature.staff_id for place in places if place.signature}
        free = [
            staff for staff in Staff.objects.exclude(pk__in=signed).order_by("pk") if due.slot.admits(staff)
        ]
        together = filter(None, [record, record.standing.partner])
        return {
            "records": [{"id": each.pk, "digest": each.digest} for each in together],
            "place": due.slot.code,
            "signer": self.signer(due.named or self.pick(free, None)),
        }

    def to_acknowledge(self):
        day = Day.objects.filter(signed_off=None).order_by("date").first()
        return (
            {"day": str(day.date), "acknowledged": [each.key for each in to_acknowledge(day)]} if day else {}
        )

    def _record(self, name):
        forms = [code for code in RECORD_TYPES if name in code] or [self.pick(RECORD_TYPES)]
        alike = Record.objects.filter(form=forms[0]).exists()
        return self.row(Record, form=forms[0]) if alike else self.row(Record)

    def _file(self, path):
        table, number = self.row(Table, "name"), self.luck.randrange(10**5)
        day = timezone.localdate() - timedelta(500 + number % 500)
        if "staff-import" in path:
            return base64.b64encode(f"number,name,roles\n7{number},Zawadi {number},dealer".encode()).decode()
        if "attachment" in path or "photo" in path:
            Image.new("RGB", (8, 8), number).save(picture := BytesIO(), "PNG")
            return picture.getvalue()
        dates, dealer = ",".join(map(str, range(1, 29))), self.person({"dealer"}).number
        files = {
            "result": f"date,table,currency,drop,win\n{day},{table},USD,{number},-40",
            "rota": f"Staff number,{dates}\n{dealer}{',E' * 28}",
            "round-log": f"table,round,bet,stake,result,net\n{table},{number},17,5,17,170",
            "spin": f"number\n17\n{number % 37}\n0",
        }
        return next(text for start, text in files.items() if f"/{start}" in path).encode()
