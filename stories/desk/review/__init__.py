"""The review queue, and what the analysis learns from the answers."""
