"""Conversion between Python numbers and the library's number literals."""

from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from . import _native

# sys.set_int_max_str_digits can limit Python's own conversions to 640 digits.
_MAX_BUILTIN_DIGITS = 600
_MAX_BUILTIN_BITS = 1900


def _parse_integer(digits: str) -> int:
    if len(digits) < _MAX_BUILTIN_DIGITS:
        return int(digits)
    return _native.parse_decimal_integer(digits)


def _format_integer(value: int) -> str:
    if value.bit_length() < _MAX_BUILTIN_BITS:
        return str(value)
    return _native.convert_hex_to_decimal(f"{value:x}")


def parse_exact_number(literal: str) -> int | Fraction:
    """Parse a literal such as "-3" or "7/2"."""
    numerator, _, denominator = literal.partition("/")
    if not denominator:
        return _parse_integer(numerator)
    return Fraction(_parse_integer(numerator), _parse_integer(denominator))


def format_number(number: Any, floats: str = "decimal") -> str:
    """Return the literal for `number`. Raises TypeError unless it is a number or a string."""
    if isinstance(number, str | Decimal):
        return str(number)
    if isinstance(number, Rational) and not isinstance(number, bool):
        numerator, denominator = _format_integer(int(number.numerator)), int(number.denominator)
        return numerator if denominator == 1 else f"{numerator}/{_format_integer(denominator)}"
    if isinstance(number, Real) and not isinstance(number, bool):
        real: Any = number
        if floats == "binary" and real - real == 0:
            return format_number(Fraction(*real.as_integer_ratio()))
        return str(real).removesuffix(".0")
    raise TypeError(f"expected a number or a string, not {type(number).__name__}")
