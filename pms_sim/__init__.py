"""A simulated PMS with a known truth. It shares no code with the product."""
