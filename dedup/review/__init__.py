"""What an editor should look at, and what can be learned from the answers."""
