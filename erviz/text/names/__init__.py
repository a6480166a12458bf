"""The names of people and organisations: their parts, variants and conflicts."""
