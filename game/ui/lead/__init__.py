"""The screens of Lead me."""
