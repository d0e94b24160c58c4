"""CorpusMap."""
