"""The index as Whoosh's files in the data folder, which goes with SQLite."""
