from django.urls import path

from casino.web.api.routes import api_routes
from office.board import api, paper, table, views, waiting

urlpatterns = [
    path("", views.home, name="home"),
    path("board/", views.board, name="board"),
    path("board/tables/<int:pk>/", table.table_page, name="table"),
    path("from-paper/", paper.from_paper, name="from-paper"),
    path("waiting/", waiting.waiting, name="waiting"),
    path("waiting/notices/<int:pk>/", waiting.acknowledge, name="acknowledge"),
    api_routes("board", path("board/", api.BoardView.as_view())),
]
