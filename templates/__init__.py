"""Jinja templates: pages, the guide for agents, the static site and prompts."""
