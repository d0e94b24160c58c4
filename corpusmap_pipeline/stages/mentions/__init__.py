"""Runs an extractor over the documents that have changed."""
