// The edits that the server has not confirmed, and those that it refused. Both outlast the page.
const PREFIX = `reglab-marking ${document.body.dataset.course} `;

export const newId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("");
export const keyOf = ({ assignment, list, row, item }) => JSON.stringify([assignment, list, row, item]);

const own = PREFIX + newId();
const sent = new Set();
export let edits = [];
export const clashes = new Map();

// What any earlier page left is sent again. The server knows an edit that it has had before.
const inherited = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
for (const left of inherited.map((name) => JSON.parse(localStorage.getItem(name)))) {
  edits.push(...left.edits.filter(({ id }) => !sent.has(id) && sent.add(id)));
  left.clashes.forEach((clash) => clashes.set(keyOf(clash), clash));
}
keep();
inherited.forEach((name) => localStorage.removeItem(name));

function keep() {
  if (edits.length || clashes.size) localStorage.setItem(own, JSON.stringify({ edits, clashes: [...clashes.values()] }));
  else localStorage.removeItem(own);
}

// The TA's latest edit of one thing, if it is not known to be saved.
export const latest = (key) => clashes.get(key) ?? edits.findLast((edit) => keyOf(edit) === key);

export function add(edit) {
  const key = keyOf(edit), last = edits.at(-1);
  if (clashes.has(key)) clashes.get(key).now = edit.now;
  else if (last && !sent.has(last.id) && keyOf(last) === key && last.version === edit.version) {
    Object.assign(last, { now: edit.now, id: newId() });
  } else edits.push({ ...edit, id: newId() });
  keep();
}

// An edit that has been sent never changes again.
export function toSend() {
  edits.forEach(({ id }) => sent.add(id));
  return [...edits];
}

// Take in the server's word on each edit. Later edits of something that was refused wait for the TA with it.
export function settle(refusals) {
  const waiting = [];
  for (const edit of edits) {
    const key = keyOf(edit), why = refusals[edit.id];
    if (why) clashes.set(key, { ...edit, why });
    else if (why === "") clashes.delete(key);
    else if (clashes.has(key)) clashes.get(key).now = edit.now;
    else waiting.push(edit);
  }
  edits = waiting;
  keep();
}

export function forget(key) {
  clashes.delete(key);
  keep();
}
