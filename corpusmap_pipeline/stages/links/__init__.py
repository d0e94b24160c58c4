"""Links entities to documents, and documents to the documents that they cite."""
