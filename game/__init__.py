"""The Jagsaw game."""
