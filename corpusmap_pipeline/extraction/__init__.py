"""Finds what each document names. A mention depends on its own document alone."""
