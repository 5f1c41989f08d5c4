// What cli/dashboard/page_json.cpp sends. Times are seconds since the epoch.

export interface Status {
  word: string;
  symbol: string;
  tone: string;
}

export interface Task {
  id: string;
  name: string;
  title: string;
  status: Status;
  attempt: number;
  time: string;
  cost: string;
  slot?: number;
  activity?: { label: string; tone: string; subject: string };
  /** `advice` is words and commands in turn. */
  held?: { reason: string; advice: string[] };
}

export interface Step {
  isCheck: boolean;
  name: string;
  what: string;
  attempt: number;
  status: Status;
  failure: string;
  time: string;
  cost: string;
}

export interface TaskDetail extends Task {
  revision: number;
  tokens: string;
  dependencies: Task[];
  steps: Step[];
  landed?: { commit: string; branch: string; pullRequest: string };
}

export interface Progress {
  done: number;
  total: number;
  running: number;
  queued: number;
  needsPerson: number;
  eta?: { at: number; left: string };
}

export interface Overview {
  run: string;
  version: string;
  isLive: boolean;
  project: string;
  subject: string;
  engine: string;
  verdict: { word: string; headline: string; tone: string };
  started: number;
  now: number;
  elapsed: string;
  agentTime: string;
  cost: string;
  tokens: string;
  progress: Progress;
  slots: number;
  running: Task[];
  wait?: { reason: string; fallback: string; until: number; left: string };
}

export interface Span {
  from: number;
  /** 0 if it has not ended. */
  to: number;
  kind: "agent" | "check" | "many";
  /** The share of its steps that failed. */
  failed: number;
  label: string;
  hint: string;
  task?: string;
  step?: number;
}

export interface GraphNode {
  task: Task;
  column: number;
  row: number;
  needs: number[];
}

export interface Board {
  alerts: { count: number; tasks: Task[] };
  lanes: Span[][];
  graph: { nodes: GraphNode[]; linked: number; tasks: number };
  spending: { unit: string; points: { time: number; amount: number; text: string }[] };
  feed: { number: number; time: number; task: string; text: string; tone: string }[];
}

export interface TaskPage {
  counts: { status: Status; count: number }[];
  rows: Task[];
  page: number;
  pages: number;
}

export interface LogPiece {
  from: number;
  to: number;
  text: string;
}
