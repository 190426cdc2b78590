/** A connection that can load extensions, such as better-sqlite3's `Database`. */
export interface Loadable {
  loadExtension(path: string): unknown;
}

/** Adds smote's functions to the connection. */
export function load(db: Loadable): void;

/** The library's file, for other SQLite drivers and the shell's `.load`. */
export function loadablePath(): string;
