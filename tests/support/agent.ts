// @ts-nocheck: the type-checked benchmark imports this, and tests have no annotations.
import assert from "node:assert/strict";

/** An MCP client whose tools return their structured content. */
export class Agent {
  constructor(client, defaults = {}) {
    this.client = client;
    this.defaults = defaults;
  }

  raw(name, input, options) {
    return this.client.callTool({ name, arguments: { ...this.defaults, ...input } }, undefined, options);
  }

  call(name, input, options) {
    const called = this.raw(name, input, options).then((result) => {
      assert.ok(!result.isError, result.content[0].text);
      return result.structuredContent;
    });
    // A wait that is still open when a test fails must not hide that failure.
    called.catch(() => {});
    return called;
  }

  /** The text of a refusal. */
  async refused(name, input) {
    const result = await this.raw(name, input);
    assert.equal(result.isError, true, result.content[0].text);
    return result.content[0].text;
  }

  send = (body, more?) => this.call("send_message", { body, ...more });
  wait = (input, options?) => this.call("wait_for_reply", input, options);
  read = (input) => this.call("read_thread", input);
  close = () => this.client.close();
}
