"""Samples as the text that percert reads."""

from collections.abc import Iterator

import numpy as np

from bench.problems.sample import Sample, format_array

ROWS_PER_BLOCK = 10_000


def format_csv(sample: Sample) -> Iterator[str]:
    row_count, column_count = sample.features.shape
    yield "".join(f"x{column + 1}," for column in range(column_count)) + "label\n"
    for first_row_index in range(0, row_count, ROWS_PER_BLOCK):
        block = slice(first_row_index, first_row_index + ROWS_PER_BLOCK)
        cells = format_array(np.column_stack([sample.features[block], sample.positive[block]]))
        yield from (",".join(row) + "\n" for row in cells.tolist())


def format_libsvm(sample: Sample) -> Iterator[str]:
    for row, is_positive in zip(sample.features, sample.positive, strict=True):
        columns = np.flatnonzero(row)
        entries = map("{}:{}".format, columns + 1, format_array(row[columns]))
        yield " ".join(["+1" if is_positive else "-1", *entries]) + "\n"
