"""Resolves people: who is one, their accounts, and the forms of their names."""
