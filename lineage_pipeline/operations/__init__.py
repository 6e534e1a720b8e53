"""What an operator asks of a workspace, beside a sweep. The command line, the sensors and the MCP server call these."""
