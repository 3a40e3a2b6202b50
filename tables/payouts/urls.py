from django.urls import path

from tables.payouts import views

urlpatterns = [
    path("payouts/<int:pk>/", views.check, name="payout-check"),
    path("payouts/<int:pk>/rules/", views.rules_page, name="table-rules"),
    path("payouts/<int:pk>/rules/pdf/", views.sign, name="table-sign"),
]
