"""The review queue, with labels standing in for the editor."""
