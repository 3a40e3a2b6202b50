from django.urls import path

from casino.web.api.routes import api_routes
from office.board import api
from office.board.views import desk, inbox, tables

urlpatterns = [
    path("", inbox.home, name="home"),
    path("board/", tables.board, name="board"),
    path("board/tables/<int:pk>/", tables.table_page, name="table"),
    path("cash-desk/", desk.cash_desk, name="cash-desk"),
    path("from-paper/", tables.from_paper, name="from-paper"),
    path("waiting/", inbox.waiting, name="waiting"),
    path("waiting/notices/<int:pk>/", inbox.acknowledge, name="acknowledge"),
    path("waiting/notices/routine/", inbox.acknowledge_routine, name="acknowledge-routine"),
    path("messages/", inbox.message_book, name="messages"),
    api_routes("board", path("board/", api.BoardView.as_view())),
    api_routes("logbook", path("open-items/", api.OpenItemsView.as_view())),
]
