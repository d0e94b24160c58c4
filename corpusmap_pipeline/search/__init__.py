"""Answers questions from a built map. It imports nothing of the build, and so starts at once."""
