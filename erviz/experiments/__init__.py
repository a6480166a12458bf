"""Metrics, the slides' experiments and parameter sweeps."""
