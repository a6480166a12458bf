"""The parts of the page of name trees."""
