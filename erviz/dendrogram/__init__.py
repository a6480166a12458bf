"""Greedy agglomeration, after Bhattacharya and Getoor."""
