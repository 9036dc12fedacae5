"""What the links between sites say about them. Plain arrays: nothing here uses the ORM."""
