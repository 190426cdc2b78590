// npm runs this when it installs from git or from a checkout, where there is no library yet.
"use strict";

const { execFileSync } = require("node:child_process");
const { availableParallelism } = require("node:os");

const directory = `build/libraries/${process.platform}-${process.arch}`;
const options = [`-j${availableParallelism()}`, "BUILD=build/npm", "CFLAGS=-O2"];
execFileSync("make", ["-s", ...options, "install-sqlite", `LIBDIR=${directory}`], {
  stdio: ["ignore", process.stderr, process.stderr],
});
