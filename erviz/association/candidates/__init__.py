"""Which rows are compared, and how their values stand to each other."""
