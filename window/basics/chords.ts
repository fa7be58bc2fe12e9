/** What a key press means: a chord, or a character that is typed. No printable key is a chord. */

const IS_MAC: boolean = /Mac|iPhone|iPad/.test(navigator.userAgent);

/**
 * Mod is Ctrl, or Cmd on a Mac. Alt is what browsers leave to a page's access keys, which on a Mac is Ctrl+Option,
 * since Option alone types there. Where a browser has Alt and the letter for itself, the chord adds Shift.
 */
export const CHORDS = {
  palette: "Mod+K",
  send: "Mod+Enter",
  sendNow: "Mod+Shift+Enter",
  back: "Escape",
  accept: "Alt+Y",
  nextRow: "Alt+J",
  previousRow: "Alt+K",
  nextQuestion: "Alt+N",
  previousQuestion: "Alt+P",
  recommended: "Alt+A",
  skip: "Alt+Shift+S",
  remember: "Alt+M",
  reply: "Alt+R",
  nextReader: "Alt+W",
  quote: "Alt+Q",
  openFile: "Alt+O",
  changes: "Alt+U",
  nextFile: "Alt+Shift+.",
  previousFile: "Alt+Shift+,",
  nextHunk: "Alt+.",
  previousHunk: "Alt+,",
  comment: "Alt+C",
  viewed: "Alt+Shift+V",
  resolve: "Alt+Shift+E",
  undo: "Alt+Z",
  delete: "Alt+Shift+D",
  search: "Alt+G",
  stop: "Alt+Shift+X",
  newSession: "Alt+Shift+N",
} as const;

export type ChordName = keyof typeof CHORDS;

type Press = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

const NAMED_KEY = /^(?!Dead|Process)[A-Z]\w+$/;

const US_KEYS: Record<string, string> = { Period: ".", Comma: ",", ">": ".", "<": "," };

/** A key that gives no ASCII, as on a Russian layout or under Option, counts as the US key in its place. */
function keyOf({ key, code }: Press): string {
  if (NAMED_KEY.test(key)) return key;
  const isAscii = /^[ -~]$/.test(key);
  return US_KEYS[isAscii ? key : code] ?? (isAscii ? key.toUpperCase() : code.replace(/^Key/, ""));
}

/** The press as `CHORDS` would write it. */
export function chordOf(press: Press, isMac: boolean = IS_MAC): string {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = press;
  const isAlt = altKey && !metaKey && ctrlKey === isMac;
  const isMod = !altKey && ((isMac ? metaKey : ctrlKey) || (key === "Enter" && (ctrlKey || metaKey)));
  const modifier = isAlt ? "Alt" : isMod ? "Mod" : (ctrlKey || metaKey || altKey) && "Other";
  return [modifier, shiftKey && "Shift", keyOf(press)].filter(Boolean).join("+");
}

/** Whether the press types something, or begins to. Windows reports AltGr as Ctrl+Alt. */
export function isTyping({ key, ctrlKey, metaKey, altKey }: Press, isMac: boolean = IS_MAC): boolean {
  return !NAMED_KEY.test(key) && !metaKey && (isMac ? !ctrlKey : ctrlKey === altKey);
}

export function chordText(name: ChordName): string {
  const shown: Record<string, string> = {
    Escape: "Esc",
    ...IS_MAC ? { Mod: "⌘", Alt: "⌃⌥" } : { Mod: "Ctrl" },
  };
  return CHORDS[name].split("+").map((part) => shown[part] ?? part).join(" ");
}
