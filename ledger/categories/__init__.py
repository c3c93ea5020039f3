"""Filing transactions under categories."""
