import { Refusal, messageOf } from "./errors.js";

/** @import { IncomingMessage } from "node:http" */

const LARGEST_BODY = 1 << 20;

/** A request's fields, which are checked as they are taken. */
export class Body {
  #fields;

  /** @param {Record<string, unknown>} fields */
  constructor(fields) {
    this.#fields = fields;
  }

  /** @param {string} key */
  has(key) {
    return (this.#fields[key] ?? undefined) !== undefined;
  }

  /**
   * @param {string} key
   * @param {string} [fallback] Without one, the field is required.
   */
  text(key, fallback) {
    const value = this.#fields[key] ?? fallback;
    return typeof value === "string" ? value : refuse(key, "a string");
  }

  /** @param {string} key */
  flag(key) {
    const value = this.#fields[key] ?? false;
    return typeof value === "boolean" ? value : refuse(key, "true or false");
  }

  /**
   * @param {string} key
   * @param {number} fallback
   * @param {number} most
   */
  count(key, fallback, most) {
    const value = this.#fields[key] ?? fallback;
    return typeof value === "number" && value >= 1 && value <= most ? value : refuse(key, `a number from 1 to ${most}`);
  }

  /**
   * @template {string} Word
   * @param {string} key
   * @param {readonly Word[]} words The first is the default.
   */
  word(key, words) {
    const value = this.text(key, words[0]);
    return words.find((word) => word === value) ?? refuse(key, `one of ${words.join(", ")}`);
  }
}

/**
 * @param {string} key
 * @param {string} expected
 * @returns {never}
 */
function refuse(key, expected) {
  throw new Refusal(400, `\`${key}\` must be ${expected}`);
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text || "{}");
  } catch (error) {
    throw new Refusal(400, `the body is not JSON: ${messageOf(error)}`);
  }
}

/**
 * Whatever its content type is said to be, since `curl -d` says that it is a form.
 * @param {IncomingMessage} request
 */
export async function readBody(request) {
  /** @type {Buffer[]} */
  const chunks = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= LARGEST_BODY) {
      chunks.push(chunk);
    }
  }
  if (size > LARGEST_BODY) {
    throw new Refusal(413, "the body is larger than 1 MB");
  }
  const fields = parse(Buffer.concat(chunks).toString());
  if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
    throw new Refusal(400, "the body must be a JSON object");
  }
  return new Body(fields);
}
