"""How well the topical crawler stays on topic."""
