from django.urls import path

from office.messages import views

urlpatterns = [path("messages/", views.book, name="messages")]
