"""Typed ties between entities that records state, each with the line that states it."""
