"""What the product reads in a single article: keywords, people and category."""
