// The panel of the task that the address names.
import { get, ServerError } from "./api.js";
import { draw, html, part } from "./dom.js";
import { clearOutput, DiffOutput, LogOutput } from "./output.js";
import { activityOf, addressOf, adviceOn, badgeOf, dotted, nameOf, symbolOf } from "./parts.js";

/** @import { Step, TaskDetail } from "./types.js" */

const dialog = /** @type {HTMLDialogElement} */ (part("detail"));

/** @type {{ address: string, output: LogOutput | DiffOutput } | undefined} */
let shown;

/** @param {TaskDetail} task */
function factsOf({ landed, attempt, time, cost, tokens }) {
  return dotted(
    landed && `${landed.commit} on ${landed.branch}`,
    landed?.pullRequest,
    attempt > 1 && `${attempt} attempts`,
    time,
    cost,
    tokens && `${tokens} tokens`,
  );
}

/** @param {TaskDetail} task */
function dependenciesOf({ dependencies }) {
  const links = dependencies.map(({ id, name, title, status }) =>
    html("a", { class: "chip", href: addressOf(id), title: dotted(title, status.word) }, symbolOf(status), name),
  );
  return links.length > 0 && html("p", { class: "after" }, "After", links);
}

/**
 * @param {TaskDetail} task
 * @param {number | "diff"} view
 */
function stepsOf(task, view) {
  /** @type {(to: number | "diff", ...content: (Element | string)[]) => Element} */
  const tab = (to, ...content) =>
    html("a", { class: "tab", href: addressOf(task.id, to), "aria-current": to === view }, content);
  /** @param {Step} step */
  const stepTab = (step) =>
    tab(
      task.steps.indexOf(step),
      symbolOf(step.status),
      html("span", {}, step.name),
      html("small", {}, dotted(step.status.word, step.time, step.cost)),
    );
  const attempts = [...Map.groupBy(task.steps, ({ attempt }) => attempt)].map(([attempt, steps]) =>
    html(
      "div",
      {},
      html("h3", {}, attempt > 0 ? `Attempt ${attempt}` : "Steps"),
      html(
        "div",
        {},
        steps.map(stepTab),
        steps.map(({ failure }) => failure && html("p", { class: "failure" }, failure)),
      ),
    ),
  );
  const changes = html("div", { "data-key": "diff" }, html("h3", {}, "Changes"), html("div", {}, tab("diff", "Diff")));
  return html("nav", { "aria-label": "Steps" }, attempts, changes);
}

/**
 * @param {TaskDetail} task
 * @param {number | "diff"} view
 */
function drawHead(task, view) {
  const step = view === "diff" ? undefined : task.steps[view];
  draw(
    part("detail-head"),
    html(
      "header",
      {},
      html("h2", { id: "detail-title" }, nameOf(task)),
      html("button", { "data-close": "", "aria-label": "Close" }, "✕"),
    ),
    html("p", { class: "facts" }, badgeOf(task.status), factsOf(task)),
    activityOf(task),
    task.held && html("div", { class: "held" }, adviceOn(task)),
    dependenciesOf(task),
    stepsOf(task, view),
    step && html("code", { class: "source" }, step.isCheck ? `$ ${step.what}` : step.what),
  );
}

/**
 * Unless the address says otherwise, the latest step of a task that runs, and else what its agent last said.
 * @param {TaskDetail} task
 * @param {string | null} asked
 * @returns {number | "diff"}
 */
function viewOf({ steps, activity }, asked) {
  if (asked !== null) {
    return steps[Number(asked)] ? Number(asked) : "diff";
  }
  return steps.length === 0 ? "diff" : Math.max(steps.findLastIndex(({ isCheck }) => activity || !isCheck), 0);
}

/**
 * @param {string} id
 * @returns {Promise<TaskDetail | undefined>}
 */
async function find(id) {
  try {
    return await get("task", { task: id });
  } catch (error) {
    if (error instanceof ServerError && error.status === 404) {
      return undefined;
    }
    throw error;
  }
}

export function showEarlier() {
  if (shown?.output instanceof LogOutput) {
    shown.output.wantsEarlier = true;
  }
}

/** @param {string} run */
export async function refreshDetail(run) {
  const { hash } = location;
  const asked = new URLSearchParams(hash.slice(1));
  const id = asked.get("task");
  const task = id === null ? undefined : await find(id);
  if (hash !== location.hash) {
    return;
  }
  if (!task) {
    dialog.close();
    clearOutput("", "");
    shown = undefined;
    return;
  }
  const view = viewOf(task, asked.get("view"));
  const address = run + addressOf(task.id, view);
  drawHead(task, view);
  if (!dialog.open) {
    dialog.showModal();
  }
  if (shown?.address !== address) {
    shown = { address, output: view === "diff" ? new DiffOutput() : new LogOutput(task.id, view) };
  }
  await shown.output.refresh(task);
}

/** Escape, the button and a click beside the panel all close it, and take the task out of the address. */
export function listenForClosing() {
  const close = () => {
    history.pushState(null, "", location.pathname);
    dialog.close();
  };
  dialog.addEventListener("cancel", close);
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || (target instanceof Element && target.closest("[data-close]"))) {
      close();
    }
  });
}
