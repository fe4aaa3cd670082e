"""The rules of Lead me, which takes a player through a real puzzle a piece at a time. No pygame."""
