"""Workspaces, properties, accounts and the double-entry books."""
