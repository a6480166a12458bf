"""A table that no one machine holds: cut into shards of whole blocks, and solved on Dask."""
