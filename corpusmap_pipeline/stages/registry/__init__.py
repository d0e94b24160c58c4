"""Runs entity resolution, and stores its decisions."""
