from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from tables.players import api, submissions, views

urlpatterns = [
    path("players/", views.players_page, name="players"),
    path("players/find/", views.find, name="player-find"),
    path("players/<int:pk>/", views.player_page, name="player"),
    path("players/<int:pk>/identity/", views.identity_page, name="player-identity"),
    path("players/<int:pk>/photos/", views.photos_page, name="player-photos"),
    path("player-photos/<int:pk>/file/", views.photo_file, name="player-photo"),
    path("cash-log/", views.cash_log_page, name="cash-log"),
    api_routes(
        "players",
        path("players/", api.PlayerList.as_view()),
        path("players/<int:id>/", api.PlayerView.as_view()),
        path("players/<int:id>/identity/", api.IdentityView.as_view()),
        path("player-photos/", api.PhotoList.as_view()),
        path("player-photos/<int:id>/file/", api.PhotoFile.as_view()),
        path("player-history/", api.HistoryList.as_view()),
        path("player-settings/", api.SettingsView.as_view()),
        path("seats/", api.SeatList.as_view()),
        path("play/", api.PlayView.as_view()),
        path("cash-log/", api.CashLogView.as_view()),
        path("cash-log.csv", api.CashLogFile.as_view(), name="cash-log-file"),
        path("reports-due/", api.DueView.as_view()),
        *submission_routes(submissions),
    ),
]
