"""The parts of the pages that explore one scenario."""
