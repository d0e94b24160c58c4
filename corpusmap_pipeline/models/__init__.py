"""Adapters for spaCy, GLiNER and LLMs. Each library is imported on first use."""
