"""How one string becomes another: the mutation model and the language model."""
