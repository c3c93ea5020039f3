import gc
from importlib import import_module

from django.core.wsgi import get_wsgi_application

from rentalfin.cli import prepare_process

prepare_process()
application = get_wsgi_application()
# What is loaded now lasts as long as the process, so no request need wait while the collector scans it.
import_module("rentalfin.urls")
gc.freeze()
