"""Topics: what editors teach the crawler, and what they get from it. See docs/topics.md."""
