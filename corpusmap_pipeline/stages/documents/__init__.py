"""Turns the files of each source into documents."""
