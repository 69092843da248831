// What the TA can do. Each act takes effect on the page at once, and the server hears of it afterwards.
import { Refused, keepInSync, post } from "./connection.js";
import * as outbox from "./outbox.js";
import { BLANK, DECISIONS, clashHere, currentRow, entryOf, listKey, onwardRows, same, state, waits } from "./state.js";
import { draw } from "./view.js";

const POLL = 2000, POLL_WHILE_WAITING = 400, OVERVIEW_EVERY = 10000, TYPING_PAUSE = 200;
const PUBLISH_AFTER = 2000, PUBLISH_AGAIN_AFTER = 10000;
const PLACE = `reglab-place ${document.body.dataset.course}`;
// The place is stored only while the page is closed, so that a reload finds it and a copy of the tab does not.
const before = JSON.parse(sessionStorage.getItem(PLACE));
sessionStorage.removeItem(PLACE);
const page = before?.page ?? outbox.newId();
const trail = [], edited = new Set(), toPublish = new Set();
let turn = before?.turn ?? 0, lastOverview = 0, publishTimer;

const wake = keepInSync({
  request,
  succeeded,
  pause: () => (state.search ? POLL_WHILE_WAITING : POLL),
  failed(error) {
    state.offline = error instanceof Refused ? error.message : "No connection. Is `reglab mark` still running?";
    draw();
  },
});

function request() {
  const mood = state.search ? "waiting" : document.hidden || state.finished ? "hidden" : "working";
  const edits = outbox.toSend();
  // Counting a whole term takes the server a while, so it is done seldom while an answer is on screen.
  const overview = !state.shown || !state.headings.length || (!edits.length && Date.now() > lastOverview + OVERVIEW_EVERY);
  if (overview) lastOverview = Date.now();
  const cards = Object.fromEntries(Object.entries(state.cards).map(([row, card]) => [row, card.stamp]));
  return { seat: { page, turn: ++turn, ...state.at, reserved: state.reserved, mood }, edits, cards, overview };
}

function succeeded(asked, reply) {
  state.offline = "";
  outbox.settle(reply.refusals);
  const fresh = new Map(reply.headings.map((heading) => [listKey(heading), heading]));
  state.headings = asked.overview ? reply.headings : state.headings.map((old) => fresh.get(listKey(old)) ?? old);
  for (const [key, { why, item }] of outbox.clashes) {
    if (item === undefined) continue;
    state.notice = `The points of a rubric item were not saved. ${why}`;
    outbox.forget(key);
  }
  publishFinished(asked.edits.filter(({ id }) => !reply.refusals[id]), fresh);
  if (listKey(asked.seat) === listKey(state.at)) {
    Object.assign(state, { heading: reply.heading, rubric: reply.rubric, rows: reply.rows });
    state.openElsewhere = reply.open_elsewhere;
    Object.assign(state.cards, reply.cards);
    const stamps = new Map(reply.rows.map((row) => [row.id, row.stamp]));
    for (const [row, { stamp }] of Object.entries(state.cards)) if (stamps.get(row) !== stamp) delete state.cards[row];
    state.reserved = onwardRows().filter((row) => reply.reserved.includes(row.id) && waits(row)).map((row) => row.id);
    state.reserved.splice(state.search ? Math.max(reply.share, 1) : reply.share);
    if (state.search && asked.seat.mood === "waiting" && asked.overview) return searchOn();
    // An answer that has gone stays on screen, so that keys meant for it reach no other.
    const gone = !state.search && !state.finished && !currentRow() && !clashHere();
    if (gone && (!state.shown || state.at.list === DECISIONS)) return moveTo(state.at, { finished: true });
    show();
  }
  draw();
}

// Put the chosen row on screen, if it is not there yet and its card has come.
function show() {
  const row = currentRow(), card = state.cards[state.at.row];
  if (state.search || state.finished || !row || !card) return;
  if (!state.shown) state.shown = { card, entry: entryOf(row), found: entryOf(row) };
  else if (card.version === state.shown.card.version || clashHere()) state.shown.card = card;
}

function moveTo(at, more = {}) {
  if (state.shown) trail.push(state.at);
  if (listKey(at) !== listKey(state.at)) {
    Object.assign(state, { heading: null, rubric: [], rows: [], cards: Object.create(null), reserved: [] });
  }
  const { assignment, list, row = "" } = at;
  Object.assign(state, { at: { assignment, list, row }, shown: null, search: null, finished: false }, more);
  state.reserved = state.reserved.filter((each) => each !== row);
  show();
  draw();
  wake();
}

const search = () => moveTo(state.at, { search: { from: state.at, tried: [] } });

// The server has just said what is free in this list.
function searchOn() {
  const { from, tried, stay } = state.search;
  if (state.reserved.length) return goTo(state.reserved[0]);
  // Another page has reserved these, and gives them up as soon as it hears that this one wants some.
  if (onwardRows().some((row) => waits(row) && !state.openElsewhere.includes(row.id))) return draw();
  if (stay && state.rows.length) return goTo(state.rows[0].id);
  tried.push(listKey(state.at));
  const open = state.headings.filter((heading) => heading.left && !tried.includes(listKey(heading)));
  const next = open.find((heading) => heading.kind === "written") ?? open[0];
  if (next) return moveTo(next, { search: { from, tried } });
  const known = state.headings.some((heading) => listKey(heading) === listKey(from));
  moveTo(known ? from : (state.headings[0] ?? from), { finished: true });
}

export const goTo = (row) => moveTo({ ...state.at, row });
export const openList = (heading) => moveTo(heading, { search: { from: heading, tried: [], stay: true } });
export const openExercise = (list) => moveTo({ ...state.at, list });
export const openClash = () => moveTo([...outbox.clashes.values()].find((clash) => clash !== clashHere()));

export function jumpTo(row) {
  state.reserved = [];
  goTo(row);
}

export function step(by) {
  const others = onwardRows(), between = state.finished || state.search;
  const row = (between && by < 0 && currentRow()) || others.at(by > 0 ? 0 : -1) || currentRow();
  if (row) goTo(row.id);
}

export function back() {
  if (!trail.length) return;
  state.shown = null;
  moveTo(trail.pop());
}

export function onward() {
  if (state.search || !(state.shown || state.finished || clashHere())) return;
  const others = onwardRows(), here = currentRow();
  if (state.heading?.kind === "automatic" && !state.finished) {
    const next = others.find((row) => row.automatic < state.heading.points);
    return next ? goTo(next.id) : refuse("No other answer to this exercise lost points.");
  }
  const next = others.find((row) => state.reserved.includes(row.id) && waits(row));
  if (next) goTo(next.id);
  else if (!here || !waits(here) || others.some(waits)) search();
  else if (state.finished) goTo(here.id);
  else refuse("This is the last one left in this list.");
}

export function refuse(problem) {
  state.problem = problem;
  draw();
}

function enter(now, delay = 0) {
  const { shown } = state;
  if (!same(now, shown.entry)) {
    const type = state.at.list === DECISIONS ? "decision" : "mark";
    outbox.add({ type, ...state.at, version: shown.card.version, was: shown.entry, now });
    shown.entry = now;
    wake(delay);
  }
  draw();
}

// Whether an answer is on screen to be marked. If none is, the TA is told.
export function canMark() {
  if (!state.shown && !state.finished) refuse("No answer was on screen, so that key did nothing.");
  return Boolean(state.shown) && state.at.list !== DECISIONS;
}

// The entry is put in the form in which the server will give it back.
export function mark(changes, delay) {
  if (!canMark()) return;
  const was = state.shown.entry, now = { ...was, ...changes };
  now.zero &&= !now.ticked.length && now.typed === null;
  now.formgrader = was.formgrader && now.typed === was.typed && !now.ticked.length;
  enter(now, delay);
}

function canReplace() {
  if (!canMark()) return false;
  if (state.shown.entry.formgrader) refuse("This was marked in Formgrader. To mark it afresh, press Clear mark first.");
  return !state.shown.entry.formgrader;
}

export function tick(index) {
  if (!canReplace() || index >= state.rubric.length) return;
  const { ticked } = state.shown.entry, items = state.rubric.map(([item]) => item);
  mark({ ticked: items.filter((item, each) => ticked.includes(item) !== (each === index)), zero: false });
}

export const zero = () => canReplace() && mark({ ticked: [], typed: null, zero: true });
export const clear = () => canMark() && mark({ ...BLANK, comment: state.shown.entry.comment });
export const undo = () => canMark() && mark(state.shown.found);
export const restore = () => mark(state.shown.card.old);
export const comment = (text) => mark({ comment: text.toWellFormed() }, TYPING_PAUSE);
export const decide = (choice) => state.shown && enter(choice);

export function reprice(item, was, now) {
  outbox.add({ type: "price", assignment: state.at.assignment, list: state.at.list, item, was, now });
  wake();
  draw();
}

export function refresh() {
  state.shown = null;
  moveTo(state.at);
}

export function settleClash(keepMine) {
  const { now } = clashHere();
  outbox.forget(outbox.keyOf(state.at));
  refresh();
  if (keepMine) state.at.list === DECISIONS ? decide(now) : mark(now);
}

// A list that has been finished has its results updated, once its last answer has been left alone for a moment.
function publishFinished(saved, headings) {
  saved.forEach((edit) => edited.add(listKey(edit)));
  for (const [key, heading] of headings) {
    if ((heading.left && heading.kind === "written") || !edited.delete(key)) continue;
    toPublish.add(heading.assignment);
    publishIn(PUBLISH_AFTER);
  }
}

function publishIn(delay) {
  clearTimeout(publishTimer);
  publishTimer = setTimeout(async () => {
    const names = [...toPublish];
    toPublish.clear();
    if (await slowly("publish", names, "Updating the results…")) return;
    names.forEach((name) => toPublish.add(name));
    publishIn(PUBLISH_AGAIN_AFTER);
  }, delay);
}

async function slowly(action, body, doing) {
  state.notice = doing;
  draw();
  try {
    const { sheets, changes } = await post(action, body);
    const changed = changes.length ? ["Grades that had been given out, and have changed:", ...changes] : [];
    state.notice = [`The results were updated at ${new Date().toLocaleTimeString()}.`, ...sheets, ...changed].join("\n");
    return true;
  } catch (error) {
    state.notice = `Not done yet. ${error instanceof Refused ? error.message : "The server did not answer."}`;
    return false;
  } finally {
    wake();
    draw();
  }
}

export async function publish() {
  state.notice = "The results will be updated once your changes are saved.";
  while (outbox.edits.length) await new Promise((resume) => setTimeout(resume, 100));
  slowly("publish", null, "Updating the results…");
}

export function choose(digest) {
  slowly("choose", { assignment: state.at.assignment, student: state.at.row, digest }, "Grading that notebook…");
}

export function start() {
  state.names = before?.names ?? false;
  if (before?.at.row) moveTo(before.at, { finished: before.finished });
  else search();
  document.addEventListener("visibilitychange", () => wake());
  addEventListener("beforeunload", (event) => state.offline && outbox.edits.length && event.preventDefault());
  addEventListener("pagehide", () => {
    const { seat, edits } = request(), { at, names } = state;
    sessionStorage.setItem(PLACE, JSON.stringify({ page, turn, at, names, finished: state.finished }));
    // If this is lost, the next page to open sends the edits.
    post("sync", { seat: { ...seat, mood: "leaving" }, edits }, { keepalive: true }).catch(() => {});
  });
}
