"""Assembling pieces that lie on no grid and need have no corners. docs/free-form.md has the method."""

from solver.photo.freeform.assemble import assemble_freeform

__all__ = ["assemble_freeform"]
