"""Each suite scores one part of the product."""
