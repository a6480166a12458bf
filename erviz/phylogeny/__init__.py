"""The name phylogenies of Andrews, Eisner and Dredze."""
