"""Tables and scenario files in; tables, Newick and JSON out."""
