"""Toothed pieces with any number of sides: hexagons, irregular pieces, and squares cut by a die."""
