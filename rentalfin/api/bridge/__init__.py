"""The MCP server: the API's operations as tools. It imports Django only to use a local database."""
