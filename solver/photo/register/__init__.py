"""Registration, for both kinds of cut: one piece on another, all the pieces of a group, and the photos."""
