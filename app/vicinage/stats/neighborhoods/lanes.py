"""A number for each of 32 simulations at once, as one value inside compiled code.

Arithmetic on `Lanes` compiles to the processor's vector instructions, where a loop might or might
not. It is plain single precision, so every processor gives the same answer. A yes or no for each
lane is one bit of a 32-bit word. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from vicinage.compilation import njit

LANES = 32

inner_step = njit(cache=True, nogil=True, forceinline=True, error_model="numpy", _nrt=False)
"""Compiles a step of the innermost loop. It may not allocate: counting references to its arrays
would cost more than its arithmetic."""

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_BITS = ir.VectorType(ir.IntType(1), LANES)


class Lanes(Protocol):
    """For annotations. A plain number on either side of an operator stands for all lanes."""

    def __add__(self, other: "Lanes | float") -> "Lanes": ...
    def __sub__(self, other: "Lanes | float") -> "Lanes": ...
    def __mul__(self, other: "Lanes | float") -> "Lanes": ...
    def __truediv__(self, other: "Lanes | float") -> "Lanes": ...


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_lanes = LanesType()
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operands(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    def widened(kind: Any, value: Any) -> Any:
        if kind == _lanes:
            return value
        number = context.cast(builder, value, kind, types.float32)
        first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return list(map(widened, kinds, values))


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    start = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(array.data, [start]), _VECTOR.as_pointer())


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """`load(array, start)`: 32 values of a contiguous float32 array, from this flat index."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments), align=4)

    return _lanes(array, start), generate


@intrinsic
def store(typing: Any, array: Any, start: Any, value: Any) -> Any:
    """`store(array, start, value)`: the reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        (vector,) = _operands(context, builder, signature.args[2:], arguments[2:])
        builder.store(vector, _pointer(context, builder, signature, arguments), align=4)

    return types.void(array, start, value), generate


@intrinsic
def choose(typing: Any, bits: Any, yes: Any, no: Any) -> Any:
    """`choose(bits, yes, no)`: `yes` in the lanes whose bit is set, and `no` in the others."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = context.cast(builder, arguments[0], signature.args[0], types.uint32)
        options = _operands(context, builder, signature.args[1:], arguments[1:])
        return builder.select(builder.bitcast(word, _BITS), *options)

    return _lanes(bits, yes, no), generate


@intrinsic
def exceeds(typing: Any, left: Any, right: Any) -> Any:
    """`exceeds(left, right)`: a bit for each lane where `left` is the greater."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        greater = builder.fcmp_ordered(">", *_operands(context, builder, signature.args, arguments))
        return builder.bitcast(greater, ir.IntType(LANES))

    return types.uint32(left, right), generate


@intrinsic
def root(typing: Any, value: Any) -> Any:
    """`root(value)`: the square root."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32")
        return builder.call(function, _operands(context, builder, signature.args, arguments))

    return _lanes(value), generate


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    """`count_bits(bits)`: how many lanes say yes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return bits(bits), generate


def _define(instruction: str, *operators: Callable[[Any, Any], Any]) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            operands = _operands(context, builder, signature.args, arguments)
            return getattr(builder, instruction)(*operands)

        return _lanes(left, right), generate

    def implementation(left, right):  # type: ignore[no-untyped-def]  # numba compares signatures
        return (lambda left, right: apply(left, right)) if _lanes in (left, right) else None

    for each in operators:
        overload(each)(implementation)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv, operator.itruediv)
