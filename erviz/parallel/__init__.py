"""Local processes and Dask behind one executor."""
