// What this page knows, and what follows from that. Nothing here touches the screen or the network.
import * as outbox from "./outbox.js";

export const DECISIONS = "needs a human";
export const BLANK = { ticked: [], typed: null, zero: false, comment: "", formgrader: false };

export const state = {
  at: { assignment: "", list: "", row: "" },
  // The card on screen, its entry as the TA sees it, and as they found it. Only the TA's own acts replace the entry.
  shown: null,
  // While no row is chosen: where the search for an unmarked one began, and which lists it has tried.
  search: null,
  finished: false,
  headings: [],
  heading: null,
  rubric: [],
  rows: [],
  cards: {},
  reserved: [],
  openElsewhere: [],
  names: false,
  offline: "",
  problem: "",
  notice: "",
};

export const listKey = ({ assignment, list }) => outbox.keyOf({ assignment, list });
export const currentRow = () => state.rows.find((row) => row.id === state.at.row);
export const clashHere = () => (state.search || state.finished ? undefined : outbox.clashes.get(outbox.keyOf(state.at)));
export const entryOf = (row) => outbox.latest(outbox.keyOf({ ...state.at, row: row.id }))?.now ?? row.entry;
export const worthOf = (item, stored) => outbox.latest(outbox.keyOf({ ...state.at, row: undefined, item }))?.now ?? stored;
export const round = (number) => Math.round(number * 1e4) / 1e4;

export function same(one, other) {
  const parts = (entry) => JSON.stringify(entry.ticked ? Object.keys(BLANK).map((name) => entry[name]) : entry);
  return parts(one) === parts(other);
}

// The points that an entry gives, or null for none.
export function pointsOf(entry) {
  if (entry.typed !== null) return entry.typed;
  if (!entry.ticked.length) return entry.zero ? 0 : null;
  const earned = state.rubric.filter(([item]) => entry.ticked.includes(item));
  const total = earned.reduce((sum, [item, , worth]) => sum + worthOf(item, worth), 0);
  return Math.min(round(total), state.heading.points);
}

export function waits(row) {
  const entry = entryOf(row);
  return state.at.list === DECISIONS ? entry === "open" : row.needs && pointsOf(entry) === null;
}

// Every other row, from the one after this one round to the one before it.
export function onwardRows() {
  const place = state.rows.indexOf(currentRow());
  return [...state.rows.slice(place + 1), ...state.rows.slice(0, Math.max(place, 0))];
}

// How the server's copy of what is on screen has moved on, if it has: "answer" or "entry".
export function newer() {
  const row = currentRow(), { shown } = state;
  if (!shown || !row || outbox.latest(outbox.keyOf(state.at))) return "";
  return state.cards[row.id]?.version !== shown.card.version ? "answer" : same(row.entry, shown.entry) ? "" : "entry";
}
