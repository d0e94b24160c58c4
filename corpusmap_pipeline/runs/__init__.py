"""The project's settings and paths, one run's state, and its workers."""
