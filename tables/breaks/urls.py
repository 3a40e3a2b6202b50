from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.breaks import api, submissions, views

urlpatterns = [
    path("breaks/", views.break_list, name="break-list"),
    path("breaks/wall/", views.wall, name="break-wall"),
    path("breaks/sheet.pdf", views.sheet, name="break-sheet"),
    path("breaks/who-was-where/", views.who_was_where_page, name="who-was-where"),
    path("breaks/cell/", views.cell_panel, name="break-cell"),
    path("breaks/person/", views.person_panel, name="break-person"),
    path("breaks/table/", views.table_panel, name="break-table"),
    path("breaks/changes/", views.changes_panel, name="break-changes"),
    api_routes(
        "break list",
        path("break-list/", api.BreakListView.as_view()),
        path("break-list/changes/", api.ChangesView.as_view()),
        path("break-list/sheet.pdf", api.SheetView.as_view()),
        path("break-list/overrides/", api.OverrideList.as_view()),
        path("who-was-where/", api.PostingList.as_view()),
        *submission_routes(submissions),
    ),
]
