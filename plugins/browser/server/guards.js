// Who may call the server, and what a call may reach.
import { createHash, timingSafeEqual } from "node:crypto";
import path from "node:path";

import { Refusal } from "./errors.js";
import { LOOPBACK_HOSTS } from "./settings.js";

/** @import { IncomingMessage } from "node:http" */

const MOST_SLOTS = 64;

/**
 * @param {string} host
 * @param {number | undefined} port
 */
export function authority(host, port) {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** @param {string} text */
function digest(text) {
  return createHash("sha256").update(text).digest();
}

/**
 * Returns the caller's slot. The first slot has the run's token, and slot N has that token followed by ".N".
 * @param {IncomingMessage} request
 * @param {string} token
 */
export function admit(request, token) {
  const { origin, host, authorization, "x-ralph-token": header } = request.headers;
  // Any web page can send requests to loopback, and with DNS rebinding it could read the replies.
  if (origin !== undefined) {
    throw new Refusal(403, "requests from web pages are refused");
  }
  if (!LOOPBACK_HOSTS.some((name) => authority(name, request.socket.localPort) === host?.toLowerCase())) {
    throw new Refusal(403, "the Host header must name this server: use $RALPH_BROWSER_URL");
  }
  const given = digest(String(header ?? authorization?.match(/^Bearer +(.+)$/i)?.[1] ?? ""));
  for (let slot = 1; slot <= MOST_SLOTS; slot++) {
    if (timingSafeEqual(given, digest(slot === 1 ? token : `${token}.${slot}`))) {
      return slot;
    }
  }
  throw new Refusal(401, "send the header `Authorization: Bearer $RALPH_BROWSER_TOKEN`");
}

/** @param {string} text */
export function webAddress(text) {
  if (text !== "about:blank" && !(URL.canParse(text) && ["http:", "https:"].includes(new URL(text).protocol))) {
    throw new Refusal(400, "`url` must start with http:// or https://, or be about:blank");
  }
  return text;
}

/**
 * @param {string} folder
 * @param {string} name
 */
export function imageFile(folder, name) {
  const file = path.resolve(folder, name);
  if (!file.startsWith(folder + path.sep) || !/^[^\0]*\.(png|jpe?g)$/.test(name)) {
    throw new Refusal(400, "`path` must be a relative name that ends in .png or .jpg; the reply says where it is");
  }
  return file;
}

/**
 * For contexts and pages. A context's name becomes a folder's.
 * @param {string} name
 */
export function plainName(name) {
  if (!/^[\w-]{1,64}$/.test(name)) {
    throw new Refusal(400, "a name has 1 to 64 letters, digits, `_` or `-`");
  }
  return name;
}
