/**
 * Adds to a JSON settings file and takes out of it, comments and all. Whatever is added goes first in its object or
 * list, so that taking it out again leaves the text as it was. The library's own `modify` lays the neighbours out anew.
 */
import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { readSettingsText } from "./setup.ts";

export type JsonPath = readonly string[];

export class JsonFile {
  /** Undefined while there is no file. */
  text: string | undefined;

  constructor(readonly path: string) {
    this.text = readSettingsText(path);
  }

  get(path: JsonPath): unknown {
    const node = this.#nodeAt(path);
    return node && getNodeValue(node);
  }

  /** Whether the object or list at that path holds nothing, not even a comment. */
  isEmpty(path: JsonPath): boolean {
    const node = this.#nodeAt(path);
    return node !== undefined &&
      /^[{[]\s*[}\]]$/.test(this.text!.slice(node.offset, node.offset + node.length));
  }

  /** Returns the paths of the objects that it had to make on the way. The file's own object has the empty path. */
  set(path: JsonPath, value: unknown): JsonPath[] {
    const node = this.#nodeAt(path);
    if (node) {
      this.#splice(node.offset, node.offset + node.length, this.#laidOut(value, path.length));
      return [];
    }
    if (!path.length) {
      this.text = (this.text ?? "").replace(/^\ufeff?/, (mark) => mark + this.#laidOut(value, 0));
      return [];
    }
    const [outer, key] = [path.slice(0, -1), path.at(-1)!];
    if (!this.#nodeAt(outer)) return [...this.set(outer, { [key]: value }), outer];
    this.#putFirst(outer, "object", `${JSON.stringify(key)}: ${this.#laidOut(value, path.length)}`);
    return [];
  }

  addToList(path: JsonPath, item: string): void {
    this.#putFirst(path, "array", JSON.stringify(item));
  }

  remove(path: JsonPath): void {
    const node = this.#nodeAt(path);
    if (node?.parent) this.#takeOut(node.parent);
    else if (node) this.#splice(node.offset, node.offset + node.length, "");
  }

  removeFromList(path: JsonPath, item: string): void {
    const node = this.#nodeAt(path)?.children?.find(({ value }) => value === item);
    if (node) this.#takeOut(node);
  }

  #putFirst(path: JsonPath, type: "object" | "array", item: string): void {
    const node = this.#nodeAt(path);
    if (node?.type !== type) {
      throw new Error(
        `In ${this.path}, ${path.join(".") || "the content"} is not ${
          type === "array" ? "a list" : "an object"
        }.`,
      );
    }
    const start = node.offset + 1;
    this.#splice(start, start, this.#newLine(path.length + 1) + item + (node.children?.length ? "," : ""));
  }

  /** Removes a node, with the space before it and the comma that parts it from a neighbour. */
  #takeOut({ offset, length, parent }: Node): void {
    const [end, siblings] = [offset + length, parent?.children ?? []];
    const before = siblings.findLast((each) => each.offset < offset);
    const comma = this.#commaAfter(end) ?? (before && this.#commaAfter(before.offset + before.length));
    if (comma !== undefined && comma >= end) this.#splice(comma, comma + 1, "");
    const start = this.text!.slice(0, offset).trimEnd().length;
    // A comment on the line before would swallow whatever follows on this one.
    const keepsLine = this.#endsInLineComment(start) && !/^[ \t\r]*\n/.test(this.text!.slice(end));
    this.#splice(keepsLine ? offset : start, end, "");
    if (comma !== undefined && comma < end) this.#splice(comma, comma + 1, "");
  }

  #endsInLineComment(end: number): boolean {
    const scanner = createScanner(this.text!);
    while (scanner.getPosition() < end) scanner.scan();
    return this.text!.startsWith("//", scanner.getTokenOffset());
  }

  #commaAfter(offset: number): number | undefined {
    const scanner = createScanner(this.text!, true);
    scanner.setPosition(offset);
    scanner.scan();
    return this.text![scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  /** Of two keys with one name, a host reads the last. */
  #nodeAt(path: JsonPath): Node | undefined {
    const errors: ParseError[] = [];
    const text = (this.text ?? "").replace(/^\ufeff/, " ");
    const top = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) {
      const line = text.slice(0, errors[0].offset).split("\n").length;
      throw new Error(
        `Cannot read ${this.path}, line ${line}: ${
          printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase()
        }.`,
      );
    }
    return path.reduce(
      (node, key) =>
        node?.children?.findLast(({ type, children }) => type === "property" && children?.[0]?.value === key)
          ?.children?.[1],
      top,
    );
  }

  get #indent(): string {
    return /^[ \t]+(?=")/m.exec(this.text ?? "")?.[0] ?? "  ";
  }

  #newLine(depth: number): string {
    return (this.text?.includes("\r\n") ? "\r\n" : "\n") + this.#indent.repeat(depth);
  }

  #laidOut(value: unknown, depth: number): string {
    return JSON.stringify(value, null, this.#indent).replaceAll("\n", this.#newLine(depth));
  }

  #splice(from: number, to: number, text: string): void {
    this.text = this.text!.slice(0, from) + text + this.text!.slice(to);
  }
}
