"""From a scenario to a problem: units, links, candidates and blocks."""
