"""Delimited text, workbooks and DataFrames, as tables of text."""
