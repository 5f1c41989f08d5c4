/**
 * @typedef {object} Settings
 * @property {string} host
 * @property {number | undefined} port Undefined if the usual one should be tried, and then any.
 * @property {string} token
 * @property {boolean} headless
 * @property {boolean} sandbox Chromium's own, which it cannot use as root.
 * @property {string} chromium
 * @property {string} dataFolder For logins. It outlasts the run.
 * @property {string} runFolder For screenshots.
 */

export const LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "::1"];

/** @param {string} name */
function required(name) {
  const value = process.env[name];
  if (!value) {
    throw new Error(`${name} is not set. This server is started by \`ralph --browser\`.`);
  }
  return value;
}

/** @param {string} name A switch that is on by default. */
function isOn(name) {
  const value = process.env[name] || "true";
  if (!["true", "1", "false", "0"].includes(value)) {
    throw new Error(`${name} is \`${value}\`. Set it to true or false.`);
  }
  return value === "true" || value === "1";
}

function host() {
  const value = process.env.RALPH_BROWSER_HOST || "127.0.0.1";
  if (!LOOPBACK_HOSTS.includes(value)) {
    throw new Error(`RALPH_BROWSER_HOST is \`${value}\`, but it must be one of ${LOOPBACK_HOSTS.join(", ")}.`);
  }
  return value;
}

function port() {
  const value = process.env.RALPH_BROWSER_PORT;
  if (value && !(/^\d+$/.test(value) && Number(value) <= 65535)) {
    throw new Error(`RALPH_BROWSER_PORT is \`${value}\`. Set it to a number up to 65535, or unset it.`);
  }
  return value ? Number(value) : undefined;
}

function headless() {
  const value = isOn("RALPH_BROWSER_HEADLESS");
  if (!value && process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error("There is no display for a visible browser. Set DISPLAY, or use --browser.");
  }
  return value;
}

/** @returns {Settings} */
export function readSettings() {
  return {
    host: host(),
    port: port(),
    token: required("RALPH_BROWSER_TOKEN"),
    headless: headless(),
    sandbox: isOn("RALPH_BROWSER_SANDBOX") && process.getuid?.() !== 0,
    chromium: required("RALPH_BROWSER_CHROMIUM"),
    dataFolder: required("RALPH_BROWSER_DATA"),
    runFolder: required("RALPH_RUN_FOLDER"),
  };
}
