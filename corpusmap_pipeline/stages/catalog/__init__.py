"""Decides which kinds of thing recur in this corpus."""
