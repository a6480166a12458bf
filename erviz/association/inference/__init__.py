"""Enumeration, the sampler, and one grouping to report."""
