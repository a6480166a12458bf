"""Sums over trees, best trees, and the transducer's EM."""
