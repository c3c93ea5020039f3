from django.urls import include, path
from django.views.generic import RedirectView

from rentalfin.desk.admin import site

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", site.urls),
    path("api/v1/", include("rentalfin.api.urls")),
]
