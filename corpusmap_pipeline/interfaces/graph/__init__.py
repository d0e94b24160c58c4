"""Exports the map's entities, relations and links for other tools."""
