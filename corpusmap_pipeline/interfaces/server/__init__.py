"""`corpusmap serve`: the site and MCP over HTTP, for each audience its own map."""
