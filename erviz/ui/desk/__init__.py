"""The review desk: one question a screen, answered from the keyboard."""
