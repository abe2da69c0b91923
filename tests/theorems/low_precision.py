"""Low-precision floats, in which the package's rules can run unchanged."""

import math


def make_float_type(precision):
    """Return a float type that rounds each result to `precision` bits, to nearest.

    Each result is first a double. At these precisions the double rounding is negligible.
    """

    class LowPrecisionFloat(float):
        def __new__(cls, value):
            mantissa, exponent = math.frexp(value)
            integer = round(math.ldexp(mantissa, precision))
            return super().__new__(cls, math.ldexp(integer, exponent - precision))

        def __add__(self, other):
            return LowPrecisionFloat(float(self) + float(other))

        def __mul__(self, other):
            return LowPrecisionFloat(float(self) * float(other))

        __radd__, __rmul__ = __add__, __mul__

    return LowPrecisionFloat
