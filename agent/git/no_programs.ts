/** Reading a repository could otherwise start its file monitor, or fetch a missing object through ssh. */
export const NO_PROGRAMS = {
  args: ["-c", "core.fsmonitor="],
  env: { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_OPTIONAL_LOCKS: "0" },
};
