"""What signed-in readers make for themselves. docs/readers.md describes it."""
