// The lower part of a task's panel: a step's log as it grows, or the diff.
import { get, getText } from "./api.js";
import { html, part } from "./dom.js";

/** @import { LogPiece, TaskDetail } from "./types.js" */

const MOST_CHARACTERS_FOLLOWED = 300_000;
const MOST_COLOURED_LINES = 5000;
const MILLISECONDS_BETWEEN_DIFFS = 4000;

const pane = part("output");
const text = part("output-text");

/**
 * Lines of one kind share an element.
 * @param {string} whole
 * @param {(line: string) => string} kindOf
 */
function coloured(whole, kindOf) {
  /** @type {{ kind: string, lines: string[] }[]} */
  const runs = [];
  for (const [index, line] of whole.split(/(?<=\n)/).entries()) {
    const kind = index < MOST_COLOURED_LINES ? kindOf(line) : "";
    if (runs.at(-1)?.kind !== kind) {
      runs.push({ kind, lines: [] });
    }
    runs.at(-1)?.lines.push(line);
  }
  return runs.map(({ kind, lines }) => html("span", { class: kind }, lines.join("")));
}

/** @param {string} line */
function kindInDiff(line) {
  if (/^(diff --git |--- (a\/|"a\/|\/dev\/null)|\+\+\+ (b\/|"b\/|\/dev\/null))/.test(line)) {
    return "file";
  }
  return { "+": "added", "-": "removed", "@": "hunk" }[line.charAt(0)] ?? "";
}

/**
 * @param {string} kind
 * @param {string} placeholder What it says while it is empty.
 */
export function clearOutput(kind, placeholder) {
  text.replaceChildren();
  text.className = kind;
  text.dataset["placeholder"] = placeholder;
  part("earlier").hidden = true;
}

export class LogOutput {
  #address;
  #from = 0;
  #to = 0;
  wantsEarlier = false;

  /**
   * @param {string} task
   * @param {number} step
   */
  constructor(task, step) {
    this.#address = { task, step };
    clearOutput("log", "No output.");
  }

  async refresh() {
    if (this.wantsEarlier) {
      this.wantsEarlier = false;
      this.#prepend(await get("log", { ...this.#address, to: this.#from }));
    }
    this.#append(await get("log", { ...this.#address, from: this.#to }));
    part("earlier").hidden = this.#from === 0;
  }

  /** @param {LogPiece} piece */
  #nodesOf(piece) {
    return coloured(piece.text, (line) => (line.startsWith("> ") ? "tool" : ""));
  }

  /** @param {LogPiece} piece */
  #prepend(piece) {
    const below = pane.scrollHeight - pane.scrollTop;
    text.prepend(...this.#nodesOf(piece));
    pane.scrollTop = pane.scrollHeight - below;
    this.#from = piece.from;
  }

  /** @param {LogPiece} piece */
  #append(piece) {
    if (piece.to <= this.#to) {
      return;
    }
    const isFollowing = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 40;
    const startsAfresh = piece.from !== this.#to || this.#to - this.#from > MOST_CHARACTERS_FOLLOWED;
    if (startsAfresh && !isFollowing) {
      return; // What a person is reading stays.
    }
    if (startsAfresh) {
      text.replaceChildren();
      this.#from = piece.from;
    }
    text.append(...this.#nodesOf(piece));
    this.#to = piece.to;
    part("earlier").hidden = this.#from === 0;
    pane.scrollTop = isFollowing ? pane.scrollHeight : pane.scrollTop;
  }
}

export class DiffOutput {
  #revision = -1;
  #askedAt = 0;
  /** @type {string | undefined} */
  #patch;

  constructor() {
    clearOutput("diff", "Loading…");
  }

  /**
   * An agent's edits make no event, so a running task is asked about again and again.
   * @param {TaskDetail} task
   */
  async refresh(task) {
    const isRecent = Date.now() - this.#askedAt < MILLISECONDS_BETWEEN_DIFFS;
    if (task.activity ? isRecent : task.revision === this.#revision) {
      return;
    }
    const patch = await getText("diff", { task: task.id });
    this.#revision = task.revision;
    this.#askedAt = Date.now();
    if (patch !== this.#patch) {
      this.#patch = patch;
      text.dataset["placeholder"] = "No changes.";
      text.replaceChildren(...(patch ? coloured(patch, kindInDiff) : []));
    }
  }
}
