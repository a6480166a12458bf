"""What a table says: the kinds of column, how they are read, and which belong together."""
