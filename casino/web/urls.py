from django.urls import path

from casino.web import actions, attachments
from casino.web.api import attachments as attachments_api
from casino.web.api import house, records, schema
from casino.web.api.routes import api_routes, submission_routes
from casino.web.views import attachments as attachment_views
from casino.web.views import records as record_views
from casino.web.views.rounds import round_page
from casino.web.views.submissions import submission_page

urlpatterns = [
    path("do/<slug:code>/", submission_page, name="submission"),
    path("do/<slug:code>/round/", round_page, name="round"),
    path("records/<int:pk>/", record_views.record_page, name="record"),
    path("records/<int:pk>/do/<slug:action>/", record_views.action_page, name="record-action"),
    path("records/<int:pk>/files/", attachment_views.attach, name="attach"),
    path("attachments/<int:pk>/file/", attachment_views.download, name="attachment"),
    path("attachments/<int:pk>/preview/file/", attachment_views.preview, name="attachment-preview"),
    path("sign/", record_views.sign_page, name="sign"),
    api_routes(
        "house",
        path("", schema.IndexView.as_view()),
        path("schema/", schema.SchemaView.as_view(), name="api-schema"),
        path("docs/", schema.DocsView.as_view(), name="api-docs"),
        path("house/", house.HouseView.as_view()),
        path("me/", house.MeView.as_view()),
        path("currencies/", house.CurrencyList.as_view()),
        path("floats/", house.FloatList.as_view()),
        path("staff/", house.StaffList.as_view()),
        path("days/", house.DayList.as_view()),
    ),
    api_routes(
        "records",
        path("records/", records.RecordList.as_view()),
        path("records/<int:id>/", records.RecordView.as_view()),
        path("forms/", records.FormList.as_view()),
        path("waiting/", records.WaitingView.as_view()),
        path("notices/", records.NoticeList.as_view()),
        path("journal/", records.JournalList.as_view()),
        path("anchor/", records.AnchorView.as_view()),
        path("attachments/", attachments_api.AttachmentList.as_view()),
        path(
            "attachments/<int:id>/file/", attachments_api.AttachmentFile.as_view(), name="attachment-as-sent"
        ),
        *submission_routes(actions, attachments),
    ),
]
