"""The `search_index` stage: what `search` reads, as arrays that are mapped into memory."""
