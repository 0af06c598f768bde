"""Seeded problems: feature generators and labelling functions."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from bench.problems.problem import SampleContext, SampleFactory
from bench.problems.sample import Array, Sample

FeatureGenerator = Callable[[Generator], Array]


def make_integers(
    row_count: int, column_count: int, low: int = -100, high: int = 100
) -> FeatureGenerator:
    return lambda random: random.integers(
        low, high, (row_count, column_count), np.int16, endpoint=True
    )


def make_doubles(row_count: int, column_count: int) -> FeatureGenerator:
    """Normal deviates with all their 17 digits."""
    return lambda random: random.standard_normal((row_count, column_count))


def make_sparse(
    row_count: int, column_count: int, density: float, high: int = 9
) -> FeatureGenerator:
    draw_values = make_integers(row_count, column_count, 1, high)
    return lambda random: draw_values(random) * (random.random((row_count, column_count)) < density)


def make_correlated(
    row_count: int, column_count: int, rank: int, max_magnitude: int
) -> FeatureGenerator:
    """Mixtures of `rank` factors of up to `max_magnitude`, plus noise of at most 1."""

    def draw_sample(random: Generator) -> Array:
        factors = make_integers(row_count, rank, -max_magnitude, max_magnitude)(random).astype(
            np.int64
        )
        combinations: Array = factors @ make_integers(rank, column_count, -1, 1)(random)
        return np.asarray(combinations + make_integers(row_count, column_count, -1, 1)(random))

    return draw_sample


def make_nearly_dependent(
    draw_features: FeatureGenerator, extra_column_count: int
) -> FeatureGenerator:
    """Further columns that are sums of three others, up to the rounding of doubles."""

    def draw_sample(random: Generator) -> Array:
        rows = draw_features(random)
        column_triples = [
            random.choice(rows.shape[1], 3, replace=False) for _ in range(extra_column_count)
        ]
        return np.column_stack([rows, *(rows[:, triple].sum(axis=1) for triple in column_triples)])

    return draw_sample


def make_duplicated(draw_features: FeatureGenerator, row_count: int) -> FeatureGenerator:
    """Rows drawn with replacement from fewer."""
    return lambda random: random.choice(draw_features(random), row_count)


def label_randomly(draw_features: FeatureGenerator) -> SampleFactory:
    def draw_sample(context: SampleContext) -> Sample:
        rows = draw_features(context.random)
        return Sample(rows, context.random.random(len(rows)) < 0.5)

    return draw_sample


def label_by_hyperplane(
    draw_features: FeatureGenerator, flip_count: int = 0, positive_fraction: float = 0.5
) -> SampleFactory:
    """Labels from a random hyperplane, with no margin cleared around it; then some are flipped."""

    def draw_sample(context: SampleContext) -> Sample:
        rows = draw_features(context.random)
        scores = rows @ context.random.integers(-1000, 1000, rows.shape[1], endpoint=True)
        is_positive = scores > np.quantile(scores, 1 - positive_fraction)
        is_positive[context.random.choice(len(rows), flip_count, replace=False)] ^= True
        return Sample(rows, is_positive)

    return draw_sample


def make_odd_max_bit(input_count: int) -> SampleFactory:
    """True when the highest input that is set has an odd number. Its weights are exponential."""

    def build_truth_table(_: SampleContext) -> Sample:
        bits = (np.arange(2**input_count)[:, np.newaxis] >> np.arange(input_count)) & 1
        highest_set_bits = (bits * np.arange(1, input_count + 1)).max(axis=1)
        return Sample(bits, highest_set_bits % 2 == 1)

    return build_truth_table
