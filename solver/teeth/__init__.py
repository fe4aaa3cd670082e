"""Solving puzzles whose sides are rows of teeth."""
