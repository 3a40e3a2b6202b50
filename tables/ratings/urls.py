from django.urls import path

from tables.ratings import views

urlpatterns = [
    path("players/", views.players_page, name="players"),
    path("players/find/", views.find, name="player-find"),
    path("players/<int:pk>/", views.player_page, name="player"),
    path("players/<int:pk>/identity/", views.identity_page, name="player-identity"),
    path("cash-log/", views.cash_log_page, name="cash-log"),
]
