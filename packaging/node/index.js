// @ts-check
"use strict";

const { existsSync } = require("node:fs");
const path = require("node:path");

const system = `${process.platform}-${process.arch}`;
const suffix = process.platform === "win32" ? "dll" : process.platform === "darwin" ? "dylib" : "so";

/** @returns {string} */
function loadablePath() {
  const library = path.join(__dirname, "..", "..", "build", "libraries", system, `smote.${suffix}`);
  if (!existsSync(library)) {
    throw new Error(`sqlite-smote has no library for ${system}. Install it from git to build one.`);
  }
  return library;
}

/**
 * @param {{ loadExtension(path: string): unknown }} db
 * @returns {void}
 */
function load(db) {
  db.loadExtension(loadablePath());
}

module.exports = { load, loadablePath };
