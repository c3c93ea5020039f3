"""The HTTP API. The `report` command runs on it too."""
