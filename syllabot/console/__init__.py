"""What an operator uses besides the command line: the console page and the MCP server."""
