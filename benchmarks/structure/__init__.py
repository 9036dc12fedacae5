"""Link structure: its clusters, its keywords and its cost."""
