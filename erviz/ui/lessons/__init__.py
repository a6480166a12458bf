"""The lessons' words and controls, and the stage that shows them."""
