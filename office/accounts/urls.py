from django.urls import path

from casino.web.api.routes import api_routes, submission_routes
from office.accounts import api, submissions, views

urlpatterns = [
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-in/practice/", views.sign_in_for_practice, name="practice-sign-in"),
    path("sign-out/", views.sign_out, name="sign-out"),
    path("sign-in/activity/", views.activity, name="activity"),
    path("sign-out/to-the-wall/", views.leave_on_the_wall, name="leave-on-the-wall"),
    path("join/<slug:secret>/", views.join, name="join"),
    path("account/", views.my_account, name="account"),
    path("account/two-step/", views.two_step, name="two-step"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    api_routes(
        "accounts",
        path("account/tokens/", api.TokenList.as_view()),
        path("setup/tokens/", api.StaffTokenList.as_view()),
        *submission_routes(submissions),
    ),
]
