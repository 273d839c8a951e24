import os

CURRENCY = os.environ.get("APP_CURRENCY", "EUR")
LANGUAGE = os.environ.get("APP_LANGUAGE", "en")
PAGE_SIZE = 20
