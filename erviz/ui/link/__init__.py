"""The page that links two files. It shows its result with the parts of the page for one."""
