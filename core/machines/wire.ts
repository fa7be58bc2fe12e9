/** Machines and devices, as the routes send them. Fields are only ever added. */
import type { Section, ThreadList } from "../wire.ts";

export interface MachineState {
  name: string;
  /** It is `connecting` only at its first try. Between later tries it stays `failed`. */
  state: "connected" | "connecting" | "failed";
  error: string | null;
  /** When it came, or went away. */
  since: string;
  /** Of its Inbox, while it is connected. */
  serverSession?: string;
  /** Why some of its live sessions are not listed, while it is connected. */
  sessions_problem?: string;
}

export interface MachineList {
  machines: MachineState[];
  /** Why the file that names the machines cannot be read. */
  machines_problem: string | null;
}

export interface JoinedSection extends Section {
  /** A higher `limit` would give more. */
  has_more: boolean;
}

/** The threads of all machines, as one list. */
export interface JoinedList extends ThreadList, MachineList {
  sections: JoinedSection[];
  /** The connected machines that did not answer in time, and whose rows may therefore be missing. */
  late: string[];
}

export interface Device {
  id: string;
  name: string;
  origin: string;
  last_seen: string;
}

/** A key for the main port: a browser's or a script's, or that of a link which was not yet opened. */
export interface Browser extends Omit<Device, "origin"> {
  /** It is the one that asked for the list. */
  current: boolean;
}

export interface DeviceList {
  /** Null while it is closed. */
  port: number | null;
  devices: Device[];
  browsers: Browser[];
}

export interface Pairing {
  port: number;
  link: string;
  expires_at: string;
}

export interface NotifyState {
  /** In seconds. Null without a notify command. */
  after: number | null;
  /** Why its last run failed. */
  failure: string | null;
  /** Where its links lead. */
  url: string;
}
