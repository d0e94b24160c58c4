"""The map as web pages. `corpusmap serve` and `export html` render them from the same templates."""
