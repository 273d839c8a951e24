"""The MCP server: eight tools, resources and prompts, over stdio, in both protocol eras."""
