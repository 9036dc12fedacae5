"""The parts of `benchmarks.crowd`."""
