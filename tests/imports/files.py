"""Files as people keep them, and a person at the preview page without JavaScript."""

from django.core.files.uploadedfile import SimpleUploadedFile

from surveillance.wheels import operations as wheels
from tests.pages.posting import Screen, visit
from tests.tabular.files import Hidden, Sheet, saved

LOGS, RESULTS, STAFF = "/audit/", "/overview/imports/", "/setup/staff/import/"
ROTA = "/rota/import/?month=2027-03"
# A straight pays 35 to 1, so the second is underpaid.
GERMAN = (
    "Tisch;Runde;Zeit;Spieler;Feld;Einsatz;Zahl;Gewinn;Notiz\n"
    "AR1;1;14.03.2026 14:00;Müller;17;10,00;17;350,00;\n"
    "AR1;2;14.03.2026 14:02;Größe;17;10,00;17;170,00;geprüft\n"
).encode("cp1252")
GERMAN_COLUMNS = ["table=A", "round=B", "time=C", "player=D", "bet=E", "stake=F", "result=G", "net=H"]
RESULTS_HEADER = ["Date", "Table", "Drop", "Win"]
LOG_HEADER = ["table", "round", "time", "bet", "stake", "result", "net"]


def workbook(sheets, hidden=()):
    def marked(rows):
        return [Hidden(row) if number in hidden else row for number, row in enumerate(rows, 1)]

    return saved("xlsx", *(Sheet(marked(rows), name) for name, rows in sheets.items()))


def log_with_a_hidden_row():
    rows = [["AR1", n, f"2026-03-14 14:0{n}", "17", 10, 17, net] for n, net in ((1, 350), (2, 170))]
    return workbook({"Night": [LOG_HEADER, *rows]}, hidden=[3])


def add_wheel(pit, table=None):
    return wheels.add_wheel(pit.act("501"), name="W-1", table=table and pit.table(table))


def upload(content, name="file.csv"):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())


class Preview(Screen):
    """Unlike an entry's page, it has several lists of one name, and a second form."""

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        if tag == "form":
            self.in_first = has.get("class") == "import stack"
            self.action = has["action"] if self.in_first else self.action
        if tag == "select" and has["name"] == "columns":
            self._open = (tag, has["id"])
        elif getattr(self, "in_first", False):
            super().handle_starttag(tag, attributes)

    @property
    def can_import(self):
        return 'name="import"' in self.html

    def form(self, **changes):
        columns = [self[name] for name in self.inputs if name.startswith("column-")]
        return self.inputs | {"columns": [*columns, *self.inputs.get("columns", [])]} | changes

    def read_again(self, **changes):
        return Preview(self.client, self.client.post(self.action, self.form(**changes), follow=True))

    def confirm(self, **changes):
        """With the PIN, if the next page asks for it."""
        answer = self.client.post(self.action, self.form(**changes) | {"import": "yes"}, follow=True)
        if "Is it you?" in answer.text:
            answer = Screen(self.client, answer).send().response
        return Preview(self.client, answer)


def preview(number, address, content, name="file.csv"):
    start = visit(number, address)
    sent = start.inputs | {"file": upload(content, name)}
    sent.pop("numbers", None)
    return Preview(start.client, start.client.post(start.url, sent, follow=True))
