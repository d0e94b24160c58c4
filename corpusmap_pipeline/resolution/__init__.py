"""Decides which thing each name is. It depends on the set of mentions, never their order."""
