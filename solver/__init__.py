"""Jigsaw solvers and generators, on numpy and Pillow alone."""
