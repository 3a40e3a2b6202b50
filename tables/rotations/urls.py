from django.urls import path

from tables.rotations import panels, views

urlpatterns = [
    path("breaks/", views.break_list, name="break-list"),
    path("breaks/wall/", views.wall, name="break-wall"),
    path("breaks/sheet.pdf", views.sheet, name="break-sheet"),
    path("breaks/who-was-where/", views.who_was_where, name="who-was-where"),
    path("breaks/cell/", panels.cell, name="break-cell"),
    path("breaks/person/", panels.person, name="break-person"),
    path("breaks/table/", panels.table, name="break-table"),
    path("breaks/changes/", panels.plan, name="break-changes"),
]
