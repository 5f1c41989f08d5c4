// Finds playwright-core, and fetches the pinned version on first use.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGE_FOLDER = fileURLToPath(new URL("..", import.meta.url));
const MODULE = "node_modules/playwright-core";
const NPM_ARGUMENTS = ["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
const OLDEST_NODE = 20;
const load = createRequire(import.meta.url);

// Not in the cache folder: confined agents may write there, and this server is not confined.
function userFolder() {
  const version = load("../package.json").dependencies["playwright-core"];
  const data = process.env.XDG_DATA_HOME || path.join(os.homedir(), ".local/share");
  return path.join(data, "ralph", "browser", `playwright-core-${version}`);
}

/**
 * The folder appears whole or not at all, so an interrupted or concurrent installation does no harm.
 * @param {string} folder
 */
function install(folder) {
  console.log(`Installing playwright-core into ${folder}`);
  fs.mkdirSync(path.dirname(folder), { recursive: true });
  const staging = fs.mkdtempSync(`${folder}.`);
  try {
    for (const name of ["package.json", "package-lock.json"]) {
      fs.copyFileSync(path.join(PACKAGE_FOLDER, name), path.join(staging, name));
    }
    const npm = spawnSync("npm", NPM_ARGUMENTS, { cwd: staging, stdio: "inherit" });
    if (npm.status !== 0) {
      throw new Error(
        `playwright-core is missing, and ${npm.error ? "there is no npm on PATH" : "npm failed"} to fetch it. ` +
          `With npm and a network, try again, or run \`npm ci --omit=dev\` in ${PACKAGE_FOLDER}.`,
      );
    }
    if (!fs.existsSync(path.join(folder, MODULE))) {
      fs.rmSync(folder, { recursive: true, force: true });
      fs.renameSync(staging, folder);
    }
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

/** @returns {typeof import("playwright-core")} */
export function loadPlaywright() {
  if (Number.parseInt(process.versions.node) < OLDEST_NODE) {
    throw new Error(`The browser needs Node.js ${OLDEST_NODE} or later, and this is ${process.version}. Upgrade it.`);
  }
  const folder = fs.existsSync(path.join(PACKAGE_FOLDER, MODULE)) ? PACKAGE_FOLDER : userFolder();
  if (!fs.existsSync(path.join(folder, MODULE))) {
    install(folder);
  }
  return load(path.join(folder, MODULE));
}
