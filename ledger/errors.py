class RentalfinError(Exception):
    """A failure whose message is meant for the user as it stands."""
