"""What the benchmarks share: the data sets, an installation to drive, options and tables."""
