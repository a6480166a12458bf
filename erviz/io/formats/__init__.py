"""The formats of erviz itself: scenario files, links and Newick."""
