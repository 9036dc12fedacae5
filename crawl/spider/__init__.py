"""The topical crawler. docs/topics.md describes it."""
