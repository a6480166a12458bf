"""The what-if panel: ask why, assume something, see what changes and hand it over."""
