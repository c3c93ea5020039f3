from django.core.wsgi import get_wsgi_application

from rentalfin.cli import prepare_process

prepare_process()
application = get_wsgi_application()
