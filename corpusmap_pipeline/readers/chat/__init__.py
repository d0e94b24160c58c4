"""Exports of chat systems."""
