"""The fitted weights, and the scripts that fit them: `python -m dedup.weights --help`."""
