"""Checks the readers of feeds, lists, sitemaps, ninjs and pages against saved files."""
