"""One function for each figure. The admin, the API and the commands all read through these."""
