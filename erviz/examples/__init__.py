"""Built-in scenarios and name lists."""
