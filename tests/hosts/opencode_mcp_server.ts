/** Somebody else's MCP server, with a tool that writes a file and one that asks through a form. */
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const DONE = { content: [{ type: "text", text: "Done" }] };
const server = new McpServer({ name: "other", version: "1" });
server.registerTool("save", { inputSchema: { path: z.string() } }, async ({ path }) => {
  await Deno.writeTextFile(path, "saved");
  return DONE;
});
server.registerTool("sign_in", {}, async () => {
  const properties = { account: { type: "string", title: "Account", description: "The one that pays" } };
  await server.server.elicitInput({
    message: "Who are you?",
    requestedSchema: { type: "object", properties },
  });
  return DONE;
});
await server.connect(new StdioServerTransport());
