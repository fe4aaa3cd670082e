"""Making the weights of `solver/photo/continuity.py`, from simulated seams alone."""
