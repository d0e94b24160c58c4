"""Scores a map on questions whose evidence is known."""
