"""Saved games: the file format, and the shelf that keeps them."""
