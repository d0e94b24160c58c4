"""The static site: its one HTML file, its scripts and its style."""
