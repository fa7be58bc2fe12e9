/** One plugin file for both OpenCodes: version 1 runs `server`, and version 2 `setup`. */
import { server } from "./version_1.ts";
import { setup } from "./version_2.ts";

export default { id: "inbox", server, setup };
