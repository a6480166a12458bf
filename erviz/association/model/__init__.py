"""The posterior, stated once, with its constraints and its simulator."""
