"""How this package's inner loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    models,
    register_model,
)

from erviz.kernels.compiler import INTERPRETED, cached, compiled

Fields = TypeVar("Fields")

# These kernels allocate nothing, so they can do without reference counts. Counting is atomic,
# and chains that share the model's arrays would spend their time contending for the counters.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Called from Python, and cached on disk with all that it calls.
kernel = cached(**_OPTIONS)
# Called from kernels only. Leaving out the entry from Python shortens the first start.
inner = compiled(**_OPTIONS, no_cpython_wrapper=True)
# The same, for a function so short that calling it would take as long as its work.
inlined = compiled(**_OPTIONS, no_cpython_wrapper=True, forceinline=True)

# A log weight that rules a grouping out, yet can be added and subtracted as infinity cannot.
RULED_OUT = -1e4


def record_type(fields: list[tuple[str, type]]) -> np.dtype:
    """A structured type whose fields read as attributes in plain Python too, as in a kernel."""
    assert not any(hasattr(np.record, name) for name, _ in fields), "numpy would hide that field"
    return np.dtype((np.record, fields))


class _Reference(types.Type):
    """A pointer to a named tuple, whose fields read as the tuple's do."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"reference to {target}")


@intrinsic
def _by_reference(_: Any, target: types.BaseNamedTuple) -> Any:
    """A stand-in for a named tuple, valid until the calling kernel returns.

    numba copies every field of a tuple into each call. For a tuple of dozens of arrays that takes
    several times as long as the sampler's steps themselves.
    """
    return _Reference(target)(target), lambda _, builder, __, args: cgutils.alloca_once_value(
        builder, args[0]
    )


by_reference = cast(
    "Callable[[Fields], Fields]", (lambda same: same) if INTERPRETED else _by_reference
)


@register_model(_Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: _Reference) -> None:
        pointer = manager.lookup(reference.target).get_value_type().as_pointer()
        super().__init__(manager, reference, pointer)


@infer_getattr
class _ReferenceFields(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:  # type: ignore[override]
        field = reference.target[reference.target.fields.index(name)]
        return _Reference(field) if isinstance(field, types.BaseNamedTuple) else field


@lower_getattr_generic(_Reference)
def _read_field(_: Any, builder: Any, reference: _Reference, pointer: Any, name: str) -> Any:
    index = reference.target.fields.index(name)
    field = cgutils.gep_inbounds(builder, pointer, 0, index)
    nested = isinstance(reference.target[index], types.BaseNamedTuple)
    return field if nested else builder.load(field)
