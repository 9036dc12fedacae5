"""Subscribing to feeds, polling them and completing their articles. See docs/collecting.md."""
