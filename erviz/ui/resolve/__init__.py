"""The parts of the page that resolves a file of names."""
