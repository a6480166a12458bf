"""The lab's studies, and the controls that they share."""
