"""Immutable files, and one manifest that says which of them are the map."""
