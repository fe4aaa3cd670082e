"""One module for each family. Its `compose(canvas, dice)` lays out a picture, yielding every few ms."""
