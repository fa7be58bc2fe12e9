/** Somebody else's MCP server, whose tool a host asks permission for. */
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "other", version: "1" });
server.registerTool(
  "echo",
  { description: "Says it back", inputSchema: { words: z.string() } },
  ({ words }) => (
    { content: [{ type: "text", text: `Echoed: ${words}` }] }
  ),
);
server.registerTool("sample", {}, async () => {
  const messages = [{ role: "user", content: { type: "text", text: "Write a poem" } }];
  return { content: [(await server.server.createMessage({ messages, maxTokens: 5 })).content] };
});
await server.connect(new StdioServerTransport());
