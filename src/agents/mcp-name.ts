/**
 * Some agents join an MCP server's name to its tool's with one character that either may contain. Given the servers,
 * this is the `mcp__server__tool` that policy is written for. Any other name stays as it is.
 */
export function standardMcpName(name: string, servers: readonly string[], separator: string): string {
  const [server] = servers
    .map((given) => given.replace(/[^\w-]/g, separator))
    .filter((given) => name.startsWith(given + separator))
    .sort((a, b) => b.length - a.length);
  return server ? `mcp__${server}__${name.slice(server.length + separator.length)}` : name;
}
