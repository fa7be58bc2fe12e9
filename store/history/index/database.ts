/** One SQLite connection, with each statement prepared once. */
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";

export class Database implements Disposable {
  readonly connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string) {
    this.connection = new DatabaseSync(path);
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#statement(sql).all(...values) as Row[];
  }

  /** The first column of each row. */
  column<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.all<object>(sql, ...values).map((row) => Object.values(row)[0]);
  }

  /** Returns how many rows it changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#statement(sql).run(...values).changes);
  }

  #statement(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.connection.prepare(sql));
  }

  [Symbol.dispose](): void {
    if (this.connection.isOpen) this.connection.close();
  }
}
