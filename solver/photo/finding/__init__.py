"""The steps by which `solver.photo.segment` finds pieces."""
