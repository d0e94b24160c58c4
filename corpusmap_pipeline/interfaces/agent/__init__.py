"""An LLM that answers a question by walking the map."""
