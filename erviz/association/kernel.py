"""How this package's inner loops are compiled."""

from numba import njit

# These kernels allocate nothing, so they can do without reference counts. Counting is atomic,
# and chains that share the model's arrays would spend their time contending for the counters.
kernel = njit(nogil=True, cache=True, error_model="numpy", _nrt=False)

# A log weight that rules a grouping out, yet can be added and subtracted as infinity cannot.
RULED_OUT = -1e4
