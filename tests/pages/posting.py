"""Sends a page's form as a browser without JavaScript would: whatever it holds, with some inputs changed."""

from functools import cached_property
from html import unescape
from html.parser import HTMLParser

from django.test import Client
from django.utils.html import strip_tags

from casino.house.models import Account
from tests.house import PIN

OWN_PIN = "own:pin"


class Screen(HTMLParser):
    def __init__(self, client, response):
        super().__init__()
        self.client, self.response = client, response
        self.status, self.html = response.status_code, response.content.decode()
        self.url = response.wsgi_request.get_full_path()
        self.inputs, self.proposals, self.options, self.links = {}, [], {}, []
        self.action, self._open = self.url, None
        self.feed(self.html)

    @cached_property
    def text(self):
        return " ".join(unescape(strip_tags(self.html)).split())

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        name = has.get("name")
        if tag == "form" and has.get("id") == "pad":
            self.action = has["action"]
        elif tag == "a":
            self.links.append(has["href"])
        elif tag == "button" and name == "_proposal":
            self.proposals.append(has["value"])
        elif tag in ("select", "textarea"):
            self._open = (tag, name)
            self.inputs[name] = [""]
        elif tag == "option" and "selected" in has:
            self.inputs[self._open[1]] = [has["value"]]
        elif tag == "input" and has.get("type") in ("radio", "checkbox"):
            self.options.setdefault(name, []).append(has.get("value", "on"))
            if "checked" in has:
                self.inputs.setdefault(name, []).append(has.get("value", "on"))
        elif tag == "input" and name:
            self.inputs.setdefault(name, []).append(has.get("value", ""))

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.inputs[self._open[1]] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None

    def __getitem__(self, name):
        return self.inputs.get(name, [""])[0]

    def send(self, changes=None, **more):
        """Whoever is signed in is at the screen, and gives their PIN if the page asks for it."""
        data = self.inputs | ({OWN_PIN: PIN} if OWN_PIN in self.inputs else {}) | (changes or {}) | more
        return Screen(self.client, self.client.post(self.action, data, follow=True))

    def sign(self, number, pin=PIN, **more):
        return self.send(by(number, pin), **more)


def by(number, pin=PIN, field="signer"):
    return {field: number, f"{field}:pin": pin}


def chips(counts, field="chips", unit=100):
    return {f"{field}:{face * unit}:odd": str(count) for face, count in counts.items()}


def visit(number, url):
    client = Client()
    client.force_login(Account.objects.get(username=number), backend="casino.web.access.StaffBackend")
    return Screen(client, client.get(url if isinstance(url, str) else url.get_absolute_url(), follow=True))
