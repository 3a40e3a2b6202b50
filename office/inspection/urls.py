from django.urls import path, re_path

from casino.web.api.routes import api_routes, submission_routes
from office.inspection import api, submissions, views

urlpatterns = [
    path("inspection/", views.inspection, name="inspection"),
    re_path(r"^inspection/pack\.(?P<kind>pdf|xlsx)$", views.pack_file, name="inspection-pack"),
    path("inspection/reads/", views.visitor_reads, name="visitor-reads"),
    api_routes(
        "compliance",
        *(path(f"inspection-pack.{kind}", api.pack_view(kind).as_view()) for kind in ("pdf", "xlsx")),
        path("visitors/", api.VisitorList.as_view()),
        path("visitor-reads/", api.ReadList.as_view()),
        *submission_routes(submissions),
    ),
]
