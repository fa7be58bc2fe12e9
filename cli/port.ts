import { isPort } from "../store/registry.ts";
import { type Args, UsageError } from "./command.ts";

/** Plannotator's port, which its users forward and expect to be free. */
const RESERVED_PORT = 19432;

export function chosenPort(args: Args): number | undefined {
  const text = args.text("port");
  if (text === undefined) return undefined;
  const port = Number(text);
  if (!isPort(port)) throw new UsageError(`--port takes a number from 1 to 65535, not "${text}".`);
  if (port === RESERVED_PORT) throw new UsageError(`Port ${port} is left to Plannotator. Choose another.`);
  return port;
}
