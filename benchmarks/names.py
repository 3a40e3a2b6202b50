"""The product's routes, and a signed-in page that only lists the tables' names."""

from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.urls import path

from casino.house.roles import EVERYONE
from casino.web.access import allow
from office import urls
from tables.floor.models import Table

LIST = "<ul>{% for table in tables %}<li>{{ table.name }}</li>{% endfor %}</ul>"
PAGES = {
    "bare": engines["django"].from_string(LIST),
    "framed": engines["django"].from_string(
        '{% extends "base.html" %}{% block content %}' + LIST + "{% endblock %}"
    ),
}


@allow(EVERYONE)
def names(request: HttpRequest, kind: str) -> HttpResponse:
    return HttpResponse(PAGES[kind].render({"tables": Table.objects.all()}, request))


urlpatterns = [*urls.urlpatterns, path("names/<kind>/", names)]
