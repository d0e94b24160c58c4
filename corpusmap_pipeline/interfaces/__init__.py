"""What users call: the Python API, commands, MCP, the site, the agent and evaluation."""
