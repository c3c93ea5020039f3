from django.urls import path

from rentalfin.api.operations import api

urlpatterns = [path("", api.urls)]
