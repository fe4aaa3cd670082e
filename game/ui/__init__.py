"""Screens, and the few widgets that they are made of."""
