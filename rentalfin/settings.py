import datetime as dt
import os
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dj_database_url
import django_stubs_ext

from ledger.errors import RentalfinError
from rentalfin.ops import home
from rentalfin.ops.cluster import Cluster
from rentalfin.ops.public import public_address

django_stubs_ext.monkeypatch()  # lets Django's classes take type arguments

PACKAGE = Path(__file__).resolve().parent
HOME = home.home_folder()

_given_key = os.environ.get("RENTALFIN_SECRET_KEY", "").strip()  # for machines that share a database
if 0 < len(_given_key) < 50:
    raise RentalfinError("RENTALFIN_SECRET_KEY must have at least 50 characters.")
SECRET_KEY = _given_key or home.kept_secret(HOME / home.SECRET_KEY)
SECRET_KEY_IS_GIVEN = bool(_given_key)
DEBUG = False

PRIVATE_CLUSTER = None if os.environ.get("DATABASE_URL") else Cluster(HOME)
_database: Any = PRIVATE_CLUSTER.django_settings() if PRIVATE_CLUSTER else dj_database_url.config()
if _database["ENGINE"] != "django.db.backends.postgresql":
    raise RentalfinError("DATABASE_URL must name a PostgreSQL database: postgresql://user:password@host/name")
# Compiling a query costs more than any of ours takes to run, and PostgreSQL's default costs are a spinning disk's.
_tuning = "-c jit=off -c random_page_cost=1.1 -c work_mem=16MB"
_options = {"connect_timeout": 10, "options": _tuning, **_database.get("OPTIONS", {})}
_options.setdefault("application_name", "rentalfin")
# No pool: django-q2 forks, and its workers would share the pool's sockets.
DATABASES = {"default": {**_database, "OPTIONS": _options, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "rentalfin",
    "review",
    "reservations",
    "ledger",
    "pms_sim",
    "evals",
    "unfold.apps.BasicAppConfig",
    "django.contrib.admin.apps.SimpleAdminConfig",  # no discovery: only `rentalfin.desk` adds screens
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_q",
    "pgtrigger",
    "axes",
    "django_otp.plugins.otp_totp",
    "django_otp.plugins.otp_static",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "rentalfin.ops.web.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "rentalfin.api.errors.one_error_shape",
    "rentalfin.desk.uploads.refuse_large_requests",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "rentalfin.desk.logins.gate.second_step_first",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "simple_history.middleware.HistoryRequestMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "rentalfin.urls"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = dt.timedelta(minutes=15)
# Behind a proxy all come from its address, so the count is the login's. No forwarded address is believed.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_CALLABLE = "rentalfin.desk.logins.pages.locked_out"
AXES_DISABLE_ACCESS_LOG = True
OTP_TOTP_ISSUER = "rentalfin"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package, where APP_DIRS finds them.
        "DIRS": [] if (PACKAGE / "templates").exists() else [PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "rentalfin.templatetags.amounts"],
        },
    }
]

FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

STATIC_URL = "/static/"
# The API docs use ninja's copy of Swagger UI. As an installed app, ninja would slow every command's start.
_ninja = find_spec("ninja")
STATICFILES_DIRS = [Path(_ninja.origin).parent / "static"] if _ninja and _ninja.origin else []
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pt-br", "Português")]
LOCALE_PATHS = [PACKAGE / "locale"]
LANGUAGE_COOKIE_AGE = 400 * 86400
TIME_ZONE = os.environ.get("RENTALFIN_TIME_ZONE") or "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "rentalfin.ops.logs.Discreet"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}, "axes": {"level": "ERROR"}},
}

SIMPLE_HISTORY_DATE_INDEX = False
SIMPLE_HISTORY_HISTORY_CHANGE_REASON_USE_TEXT_FIELD = True

# `retry` is a lease counted from dequeue, so it must outlast every task waiting ahead.
Q_CLUSTER = {
    "name": "rentalfin",
    "orm": "default",
    "broker_class": "rentalfin.ops.heartbeat.Broker",
    "workers": 2,
    "queue_limit": 1,  # what one machine takes ahead, another cannot run
    "timeout": 600,
    "retry": 4200,
    "ack_failures": True,
    "max_attempts": 1,
    "catch_up": False,
    "poll": 1,
    "log_level": "WARNING",
    # Chat has workers of its own, so that a slow model delays no sync.
    "ALT_CLUSTERS": {"chat": {"workers": 3, "poll": 0.5, "save_limit": -1}},
}
# A worker that finishes nothing for this long, not even a heartbeat, is restarted. It outlasts a task's timeout.
WORKER_STALL_SECONDS = float(os.environ.get("RENTALFIN_STALL_SECONDS") or 660)

BACKUP_TO = os.environ.get("RENTALFIN_BACKUP_TO", "")
BACKUP_PASSWORD = os.environ.get("RENTALFIN_BACKUP_PASSWORD", "").strip()
NIGHTLY_BACKUP = os.environ.get("RENTALFIN_NIGHTLY_BACKUP") != "off"

# Where people reach this server, for links in e-mail and chat.
PUBLIC_URL = os.environ.get("RENTALFIN_URL", "").rstrip("/")
_public = public_address(PUBLIC_URL)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *([_public.host] if _public else [])]
CSRF_TRUSTED_ORIGINS = [_public.origin] if _public else []
if _public and _public.is_https:  # then a proxy in front holds the certificate
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_SSL_HOST = _public.origin.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^health$"]
    SECURE_HSTS_SECONDS = 365 * 86400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

EMAIL_HOST = os.environ.get("RENTALFIN_SMTP_HOST", "")  # without one, nothing is e-mailed
EMAIL_PORT = int(os.environ.get("RENTALFIN_SMTP_PORT") or 587)
EMAIL_HOST_USER = os.environ.get("RENTALFIN_SMTP_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("RENTALFIN_SMTP_PASSWORD", "")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and EMAIL_HOST not in ("127.0.0.1", "localhost")
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = os.environ.get("RENTALFIN_SMTP_FROM") or EMAIL_HOST_USER

API_CALLS_PER_MINUTE = int(os.environ.get("RENTALFIN_API_RATE") or 600)
DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
MAX_REQUEST_BYTES = 60 * 2**20  # with its files

ANOMALY_FLOORS = (
    Decimal(os.environ.get("RENTALFIN_ANOMALY_AMOUNT") or 200),
    Decimal(os.environ.get("RENTALFIN_ANOMALY_PERCENT") or 25),
)

PMS_TIMEOUT_SECONDS = float(os.environ.get("RENTALFIN_PMS_TIMEOUT") or 20)

PRIVATE_HOSTS = set(os.environ.get("RENTALFIN_PRIVATE_HOSTS", "").lower().replace(",", " ").split())
ANTHROPIC_API_KEY = os.environ.get("ANTHROPIC_API_KEY") or None
ANTHROPIC_BASE_URL = os.environ.get("ANTHROPIC_BASE_URL") or None
MODEL = os.environ.get("RENTALFIN_MODEL") or "claude-haiku-4-5"
MODEL_PARALLEL_CALLS = max(1, int(os.environ.get("RENTALFIN_MODEL_PARALLEL") or 4))
MODEL_TIMEOUT_SECONDS = float(os.environ.get("RENTALFIN_MODEL_TIMEOUT") or 30)
# The models that a workspace may choose, as name=input/output in US dollars for a million tokens.
_MODELS = os.environ.get("RENTALFIN_MODELS") or "claude-haiku-4-5=1/5 claude-sonnet-5-5=2/10"
try:
    MODEL_PRICES = {
        name: (Decimal(prices.partition("/")[0]), Decimal(prices.partition("/")[2]))
        for name, _, prices in (entry.rpartition("=") for entry in _MODELS.replace(",", " ").split())
    }
    MODEL_MONTHLY_CAP = Decimal(os.environ.get("RENTALFIN_MODEL_CAP") or 20)
except ArithmeticError:
    raise RentalfinError("Write RENTALFIN_MODELS as name=1/5 name=2/10, and RENTALFIN_MODEL_CAP as 20.") from None

TELEGRAM_API = os.environ.get("RENTALFIN_TELEGRAM_API") or "https://api.telegram.org"
WHATSAPP_API = os.environ.get("RENTALFIN_WHATSAPP_API") or "https://graph.facebook.com/v25.0"

_TEAL = [
    (50, 98, 0.02),
    (100, 95, 0.04),
    (200, 90, 0.07),
    (300, 84, 0.1),
    (400, 76, 0.12),
    (500, 66, 0.11),
    (600, 55, 0.09),
    (700, 48, 0.08),
    (800, 42, 0.07),
    (900, 36, 0.06),
    (950, 26, 0.04),
]
UNFOLD = {
    "SITE_TITLE": "rentalfin",
    "SITE_HEADER": "rentalfin",
    "SITE_SYMBOL": "account_balance",
    "SITE_URL": None,
    "STYLES": [f"{STATIC_URL}rentalfin/desk.css"],
    "SCRIPTS": [f"{STATIC_URL}rentalfin/desk.js"],
    "SIDEBAR": {"navigation": "rentalfin.desk.screens.navigation.sidebar"},
    "SHOW_LANGUAGES": True,
    "ACCOUNT": {"navigation": "rentalfin.desk.logins.pages.account_links"},
    "COLORS": {"primary": {str(weight): f"oklch({light}% {chroma} 195)" for weight, light, chroma in _TEAL}},
}
