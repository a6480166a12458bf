"""The posterior of a small scenario, weighed in the browser while an alias or σ moves."""
