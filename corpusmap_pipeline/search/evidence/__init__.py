"""Ranks passages by their chance of being evidence, and chooses those that fit a reply."""
