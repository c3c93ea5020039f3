"""The accountant's screens, in Django admin."""
