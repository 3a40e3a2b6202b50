"""A route for every entry, for signing and voiding, and for reading records, notices and the journal."""

from django.urls import URLPattern, path
from rest_framework import serializers

from casino.records.api import reads, schema
from casino.records.api.actions import ACTIONS
from casino.records.api.submitting import route
from casino.records.attachments import api as attachments
from casino.records.entries import Entry, entries


def _mounted(name: str, entry: Entry, given: type[serializers.Serializer]) -> URLPattern:
    return path(f"{entry.path}/", route(entry, given, name).as_view())


urlpatterns = [
    path("", schema.IndexView.as_view()),
    path("schema/", schema.SchemaView.as_view(), name="api-schema"),
    path("docs/", schema.DocsView.as_view(), name="api-docs"),
    path("records/", reads.RecordList.as_view()),
    path("records/<int:id>/", reads.RecordView.as_view()),
    path("forms/", reads.FormList.as_view()),
    path("waiting/", reads.WaitingView.as_view()),
    path("notices/", reads.NoticeList.as_view()),
    path("journal/", reads.JournalList.as_view()),
    path("anchor/", reads.AnchorView.as_view()),
    *attachments.urlpatterns,
    *(_mounted(code, entry, entry.serializer()) for code, entry in entries().items()),
    *(
        _mounted(name, action, type(type(action).__name__, (action.Input,), {}))
        for name, action in ACTIONS.items()
    ),
]
