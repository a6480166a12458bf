"""One vector operation on rows of eight doubles, which is the whole inner loop of alignment.

LLVM will not vectorise so short a loop by itself, since the rows might overlap. Saying so
outright makes the passes several times as fast, on any processor that LLVM knows.
"""

from math import prod
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from erviz.kernels.compiler import INTERPRETED

LANES = 8


@intrinsic
def _add_product(_: Any, out: Any, row: Any, weight: Any, arrays: Any, rows: Any) -> Any:
    """In a kernel: out[row] += weight * arrays[0][rows[0]] * arrays[1][rows[1]] * ...

    Every array is C-contiguous, of doubles, with LANES columns. No bounds are checked.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.DoubleType(), LANES)

        def pointer(array: Any, index: Any) -> Any:
            data = context.make_array(signature.args[0])(context, builder, array).data
            first = builder.gep(data, [builder.mul(index, index.type(LANES))])
            return builder.bitcast(first, vector.as_pointer())

        product = vector(ir.Undefined)
        for lane in range(LANES):
            product = builder.insert_element(product, arguments[2], ir.IntType(32)(lane))
        factors = (cgutils.unpack_tuple(builder, packed) for packed in arguments[3:])
        for array, index in zip(*factors, strict=True):
            product = builder.fmul(product, builder.load(pointer(array, index), align=8))
        target = pointer(arguments[0], arguments[1])
        builder.store(builder.fadd(builder.load(target, align=8), product), target, align=8)
        return context.get_dummy_value()

    return types.void(out, types.intp, types.float64, arrays, rows), generate


def _add_product_plainly(out: Any, row: int, weight: float, arrays: Any, rows: Any) -> None:
    out[row] += prod((array[at] for array, at in zip(arrays, rows, strict=True)), start=weight)


# Callers leave out the intrinsic's first parameter, which numba supplies.
add_product: Any = _add_product_plainly if INTERPRETED else _add_product
