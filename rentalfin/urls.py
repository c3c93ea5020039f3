from django.urls import include, path
from django.views.generic import TemplateView

from rentalfin.desk.admin import site
from rentalfin.desk.partner import front_door

urlpatterns = [
    path("", front_door),
    path("admin/", site.urls),
    path("partner/", include("rentalfin.desk.partner")),
    path("api/v1/docs", TemplateView.as_view(template_name="api/docs.html"), name="api-docs"),
    path("api/v1/", include("rentalfin.api.urls")),
]
