"""The performance targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Speedup:
    """Minimum ratios of a peer's time to percert's."""

    geometric_mean: float
    minimum: float


PEER_TIMEOUT_SECONDS = 20.0
HIGHS_SPEEDUP = Speedup(geometric_mean=30, minimum=4)
EXACT_PEER_SPEEDUP = Speedup(geometric_mean=100, minimum=5)
SMALL_FILE_MILLISECONDS = 10.0

SCALE_SECONDS = 5.0
SCALE_MEBIBYTES = 1024.0

# Ten times the data. The ratio of times allows for sorting, caches and a few more rounds.
GROWTH_SECONDS = 3.0
MAX_TIME_RATIO = 25.0
MAX_MEMORY_RATIO = 12.0

WINDOW_SPEEDUP = 20.0
MNIST_PAIRS_SECONDS = 3.0

FUNCTION_SECONDS = 1.0
ORDER_SPEEDUP = 10.0

# A kernel that a compiler turns into scalar code comes out near 1.
KERNEL_SPEEDUP = Speedup(geometric_mean=2, minimum=1.1)

# The mean is over all problems, and `minimum` applies to the dense ones.
TRAINING_SPEEDUP = Speedup(geometric_mean=10, minimum=4)
SONAR_TRAINING_SPEEDUP = 20.0
# Memory must not grow with the epochs. Two equal runs differ by a few hundred KiB.
TRAINING_GROWTH_MEBIBYTES = 1.0

ADALINE_SPEEDUP = Speedup(geometric_mean=3, minimum=3)
SPAMBASE_OPTIMUM_SECONDS = 1.0

SCIP_SPEEDUP = Speedup(geometric_mean=10, minimum=1)
HIGHS_MIP_SPEEDUP = Speedup(geometric_mean=1, minimum=1)
COMPACT_SECONDS = 2.0

MOEBIUS_SPEEDUP = 8.0
TWO_UNITS_SECONDS = 2.0

ONLINE_BACKPROP_SPEEDUP = Speedup(geometric_mean=10, minimum=10)
BATCH_BACKPROP_SPEEDUP = Speedup(geometric_mean=2, minimum=2)

DIAGNOSE_SPEEDUP = Speedup(geometric_mean=10, minimum=10)
DIAGNOSE_SECONDS = 1.0
CSV_READ_SPEEDUP = 1.0
SPARSE_MEBIBYTES = 1024.0

FOUR_ROWS_MICROSECONDS = 50.0
PYTHON_OVERHEAD_PERCENT = 10.0
LINPROG_SPEEDUP = Speedup(geometric_mean=10, minimum=1)

CENSUS_SECONDS = {8: 10.0, 9: 1200.0}
CENSUS_MEBIBYTES = 1024.0
LEAN_SECONDS = 15.0

MAX_CHECK_TIME_RATIO = 2.0
NEGLIGIBLE_SECONDS = 0.1
