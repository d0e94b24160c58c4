"""Writes the files that an agent reads: Entity Pages, copies of documents, and the guides."""
