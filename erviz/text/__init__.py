"""Text as evidence: folding, the lexicon and near strings."""
