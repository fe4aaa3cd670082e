"""Assembling pieces with four corners each. `rounds` runs the stages. Lengths are in piece widths."""
