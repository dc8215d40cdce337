"""Numbers as Weka prints them in models and summaries."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

_WIDE_ENOUGH = Context(prec=400, rounding=ROUND_HALF_UP)


def weka_number(value: float, decimals: int) -> str:
    """At most `decimals` decimals, rounded half up on the exact binary value, without trailing zeros."""
    if not math.isfinite(value):
        return java_double(value)
    shortest = Decimal(repr(float(value)))
    # Java starts from the shortest digits, and looks at the exact value only to round them.
    exact = shortest if int(shortest.as_tuple().exponent) >= -decimals else Decimal(float(value))
    text = f"{exact.quantize(Decimal(1).scaleb(-decimals), context=_WIDE_ENOUGH):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def java_double(value: float) -> str:
    """Java's `Double.toString`."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    if value == 0 or 1e-3 <= abs(value) < 1e7:
        return repr(float(value))
    mantissa, exponent = f"{Decimal(repr(float(value))).normalize():E}".split("E")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}"
