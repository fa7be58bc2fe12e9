/** The main job is to connect, ask, answer, wake, settle a prompt and follow a conversation. */
export const MAIN_JOB = "[main job]";

/** Marks a scenario's name, so that `.ci/run` runs it. The other scenarios on real hosts are left to `test:full`. */
export const mainJob = (name) => `${name} ${MAIN_JOB}`;
