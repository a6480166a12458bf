"""The lessons' pictures, lettered for a projector."""
