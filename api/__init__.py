"""Settings and wiring; HTTP routes, web pages, MCP and the command line. No legal logic."""
