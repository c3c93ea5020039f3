"""Scored checks and benchmarks."""
