"""Instructions for an LLM. Documents never pass through these templates."""
