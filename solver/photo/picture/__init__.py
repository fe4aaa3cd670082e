"""From pieces that fit to a picture: square, the right way up, evenly lit and with no seams."""
