class RefusalError(ValueError):
    """Something that a reader asked for and can't have. Its message is for them."""
