from django.urls import path

from casino.web.api.routes import api_routes, import_routes, submission_routes
from office.setup import api, views
from office.setup.imports import ImportStaff
from office.setup.submissions import chips, floor, games, house

urlpatterns = [
    path("first-start/<slug:secret>/", views.first_start_page, name="first-start"),
    path("setup/", views.home, name="setup"),
    path("setup/tables/", views.tables, name="setup-tables"),
    path("setup/games/", views.games, name="setup-games"),
    path("setup/floats/", views.floats, name="setup-floats"),
    path("setup/chips/", views.chips, name="setup-chips"),
    path("setup/drop-boxes/", views.boxes, name="setup-boxes"),
    path("setup/second-copy/", views.second_copy, name="setup-second-copy"),
    path("setup/mail/", views.mail, name="setup-mail"),
    path("setup/changes/", views.changes, name="setup-changes"),
    path("setup/staff/", views.staff_list, name="setup-staff"),
    path("setup/staff/badges.pdf", views.badges, name="setup-badges"),
    path("setup/staff/import/", views.import_staff, name="setup-import"),
    path("setup/staff/<int:pk>/", views.person, name="setup-person"),
    path("setup/staff/<int:pk>/link/", views.invite, name="setup-invite"),
    api_routes(
        "setup",
        path("setup/changes/", api.ChangeList.as_view()),
        path("shift-patterns/", api.ShiftPatternList.as_view()),
        path("denominations/", api.DenominationList.as_view()),
        path("drop-boxes/", api.DropBoxList.as_view()),
        *import_routes(ImportStaff()),
        *submission_routes(chips, floor, games, house),
    ),
]
