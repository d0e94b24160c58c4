"""Requests to an OpenAI-compatible endpoint, and what each stage asks of it."""
