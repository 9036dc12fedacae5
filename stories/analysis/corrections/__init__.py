"""Makes the stored result obey editors' corrections: at once, and in every later analysis."""
