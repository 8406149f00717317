"""Code shared by the end-to-end tests, the validation scripts and the benchmarks."""
