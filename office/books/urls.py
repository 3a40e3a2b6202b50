from django.urls import path, re_path

from casino.web.api.routes import api_routes, submission_routes
from floats.ledger.exports import KINDS
from office.books import api, submissions, views

urlpatterns = [
    path("books/", views.trial_balance, name="trial-balance"),
    path("books/pdf/", views.trial_balance, name="trial-balance-pdf"),
    path("books/proof/", views.proof, name="proof"),
    path("books/proof/pdf/", views.proof, name="proof-pdf"),
    path("books/statement/", views.statement, name="statement"),
    path("books/statement/pdf/", views.statement, name="statement-pdf"),
    re_path(r"^books/ledger\.(?P<kind>csv|beancount)$", views.ledger_file, name="ledger"),
    api_routes(
        "books",
        path("books/trial-balance/", api.TrialBalanceView.as_view()),
        path("books/proof/", api.ProofView.as_view()),
        path("books/statement/", api.StatementView.as_view()),
        *(path(f"books/ledger.{kind}", api.ledger_view(kind).as_view()) for kind in KINDS),
        *submission_routes(submissions),
    ),
]
