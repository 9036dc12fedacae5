"""Atom feeds, with one entry for each event."""
