"""Boolean functions as arrays: entry x is the value where the inputs are x's bits, lowest first."""

from collections.abc import Callable

import numpy as np

from bench.problems.sample import Array

Generate = Callable[[np.random.Generator], Array]


def _compute_subset_sums(weights: Array) -> Array:
    sums = np.zeros(1, dtype=np.int64)
    for weight in weights:
        sums = np.concatenate([sums, sums + weight])
    return sums


def make_threshold(input_count: int, weight_bits: int) -> Generate:
    """Random weights of either sign, with the threshold in the middle."""

    def generate_table(random: np.random.Generator) -> Array:
        weights = random.integers(-(2**weight_bits), 2**weight_bits, input_count)
        return np.asarray(2 * _compute_subset_sums(weights) > weights.sum())

    return generate_table


def make_near_threshold(input_count: int, weight_bits: int) -> Generate:
    """Positive weights, and random labels on the hyperplane: monotone, hence unate."""

    def generate_table(random: np.random.Generator) -> Array:
        weights = random.integers(1, 2**weight_bits, input_count)
        margins = _compute_subset_sums(weights) - weights.sum() // 2
        return np.asarray(margins + random.integers(0, 2, len(margins)) > 0)

    return generate_table


def make_odd_max_bit(input_count: int) -> Generate:
    return lambda _: _compute_subset_sums((-2) ** np.arange(input_count)) > 0


def make_random_function(input_count: int) -> Generate:
    return lambda random: random.random(2**input_count) < 0.5


def make_symmetric(input_count: int, symmetric_rule: Callable[[Array], Array]) -> Generate:
    """`symmetric_rule` maps the number of ones to the value."""
    return lambda _: symmetric_rule(_compute_subset_sums(np.ones(input_count, dtype=np.int64)))


def make_polynomial_sign(input_count: int, degree: int) -> Generate:
    def generate_table(random: np.random.Generator) -> Array:
        columns = build_monomial_matrix(input_count, degree, uses_signs=True)
        return np.asarray(columns @ random.normal(size=columns.shape[1]) > 0)

    return generate_table


def build_monomial_matrix(input_count: int, order: int, uses_signs: bool = False) -> Array:
    """A column for each product of 1 to `order` inputs, which are 0 and 1, or else -1 and 1."""
    input_masks = np.arange(2**input_count)
    monomials = input_masks[(np.bitwise_count(input_masks) <= order) & (input_masks > 0)]
    zero_input_counts = np.bitwise_count(monomials & ~input_masks[:, np.newaxis])
    return (
        np.where(zero_input_counts % 2 == 0, 1.0, -1.0)
        if uses_signs
        else np.where(zero_input_counts == 0, 1.0, 0.0)
    )


def format_truth_table(values: Array) -> bytes:
    return (values[::-1].astype(np.uint8) + ord("0")).tobytes() + b"\n"
