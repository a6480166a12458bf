"""The numbers behind the lessons, a module for each."""
