"""Benchmarks of percert against other solvers. Start them with bench/run."""
