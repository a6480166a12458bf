"""A frozen model from a table: the rates of each column, and the prior."""
