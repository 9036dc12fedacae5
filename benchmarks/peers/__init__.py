"""Other ways to group the same articles."""
