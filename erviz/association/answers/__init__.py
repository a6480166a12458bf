"""`Posterior` and its answers: tables, why, what if and questions."""
