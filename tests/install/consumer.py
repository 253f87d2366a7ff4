"""Drops a stack of unit boxes in 2D and in 3D through ctypes, and fails unless it stands: consumer.py LIBRARY"""

import ctypes
import sys
from ctypes import Structure, byref, c_float, c_uint32, c_void_p

STATIC = 1
SHARED = 1 << 4
BODIES = 4  # the lowest is static
TICKS = 120


class Column(Structure):
    _fields_ = [("data", c_void_p), ("stride", c_uint32), ("format", c_uint32)]


def columns(names: str) -> list[tuple[str, type[Column]]]:
    return [(name, Column) for name in names.split()]


class Bodies(Structure):
    _fields_ = [("size", c_uint32), *columns("id type position rotation velocity spin mass inertia centre"),
                *columns("force torque gravity_scale linear_damping angular_damping locks")]


class Results(Structure):
    _fields_ = [("size", c_uint32), *columns("position rotation velocity spin shift turn flags")]


class Pairs(Structure):
    _fields_ = [("size", c_uint32), *columns("body_a body_b part_a part_b shape_a shape_b surface_a surface_b"),
                ("surfaces", c_void_p), ("surface_count", c_uint32), ("surface_size", c_uint32),
                *columns("friction restitution restitution_threshold rolling_resistance")]


def column(array: "ctypes.Array[c_float] | ctypes.Array[c_uint32] | c_uint32", flags: int = 0) -> Column:
    """The array must outlive the column."""
    return Column(ctypes.addressof(array), 0, flags)


def drop(abut: ctypes.CDLL, dimension: int) -> float:
    """Gives the height of the top box."""
    solver, box = c_void_p(), c_uint32()

    def call(name: str, *arguments: object) -> None:
        if abut[name](solver, *arguments) != 0:
            raise RuntimeError(abut.abut_error(solver).decode())

    if abut[f"abut{dimension}_create"](None, byref(solver)) != 0:
        raise MemoryError
    call(f"abut{dimension}_create_box", (c_float * 3)(0.5, 0.5, 0.5), None, None, byref(box))

    types = (c_uint32 * BODIES)(STATIC)
    lower, upper = (c_uint32 * BODIES)(*range(BODIES - 1)), (c_uint32 * BODIES)(*range(1, BODIES))
    position, velocity = (c_float * (BODIES * dimension))(), (c_float * (BODIES * dimension))()
    for body in range(BODIES):
        position[body * dimension + 1] = 1.25 * body

    motion = {"position": column(position), "velocity": column(velocity)}
    bodies = Bodies(ctypes.sizeof(Bodies), type=column(types), **motion)
    results = Results(ctypes.sizeof(Results), **motion)
    pairs = Pairs(ctypes.sizeof(Pairs), column(lower), column(upper),
                  shape_a=column(box, SHARED), shape_b=column(box, SHARED))
    for _ in range(TICKS):
        call("abut_begin", None)
        call("abut_add_bodies", byref(bodies), BODIES, None)
        call("abut_add_pairs", byref(pairs), BODIES - 1)
        call("abut_solve")
        call("abut_read_bodies", 0, byref(results), BODIES)
    abut.abut_destroy(solver)
    return float(position[(BODIES - 1) * dimension + 1])


def main() -> int:
    abut = ctypes.CDLL(sys.argv[1])
    abut.abut_error.restype = ctypes.c_char_p
    abut.abut_destroy.restype = None
    tops = [drop(abut, dimension) for dimension in (2, 3)]
    print("Python: the top boxes rest at {:.3f} m in 2D and {:.3f} m in 3D".format(*tops))
    return 0 if all(2.98 < top < 3.001 for top in tops) else 1


if __name__ == "__main__":
    sys.exit(main())
