// Draw the state. Only the server's cleaned HTML is ever set as HTML.
import * as outbox from "./outbox.js";
import { DECISIONS, clashHere, currentRow, entryOf, listKey, newer, pointsOf, round, state, waits, worthOf } from "./state.js";

export const find = (selector) => document.querySelector(selector);
export const named = (name) => find(`[name=${name}]`);
const CHOICES = { open: "Not decided yet.", accepted: "Let through.", dismissed: "Dismissed." };
const drawnFrom = new WeakMap(), preloaded = new WeakSet();

// Rebuilding an element loses its scroll, focus and selection, so that is done only when its source has changed.
function whenChanged(node, source, rebuild) {
  if (drawnFrom.get(node) === source) return;
  drawnFrom.set(node, source);
  rebuild();
}

function setHtml(node, html, owner = "") {
  whenChanged(node, owner + html, () => Object.assign(node, { innerHTML: html, scrollTop: 0 }));
}

function say(node, text, part = node) {
  node.hidden = !text;
  if (part.textContent !== text) part.textContent = text;
}

function setField(input, value) {
  if (!input.dataset.typing && input.value !== String(value ?? "")) input.value = value ?? "";
}

function describe(entry) {
  if (typeof entry === "string") return CHOICES[entry];
  const points = pointsOf(entry), items = entry.ticked.map((text) => state.rubric.findIndex(([item]) => item === text) + 1);
  const score = points === null ? "No mark" : `${points} of ${state.heading.points}`;
  return score + (items.length ? `, items ${items.join(", ")}` : "") + (entry.comment ? `: “${entry.comment}”` : ".");
}

function drawHeader() {
  const picker = named("list"), { heading, headings, rows } = state, left = rows.filter(waits).length;
  if (document.activeElement !== picker) {
    whenChanged(picker, JSON.stringify(headings), () => {
      const groups = new Map();
      for (const each of headings) {
        const label = each.kind === "automatic" ? `${each.assignment}: scored automatically` : each.assignment;
        if (!groups.has(label)) groups.set(label, Object.assign(document.createElement("optgroup"), { label }));
        const count = each.kind === "automatic" ? "" : each.left ? ` (${each.left} left)` : " (done)";
        groups.get(label).append(new Option(each.title + count, listKey(each)));
      }
      picker.replaceChildren(...groups.values());
    });
    picker.value = listKey(state.at);
  }
  say(find("#left"), !heading || heading.kind === "automatic" ? "" : left ? `${left} left` : "All done");
  const [refused, pending] = [outbox.clashes.size, outbox.edits.length], saved = find("#saved");
  saved.dataset.state = refused || (pending && state.offline) ? "unsaved" : pending ? "saving" : "saved";
  say(saved, { unsaved: "Not saved", saving: "Saving…", saved: "Saved" }[saved.dataset.state]);
  named("names").checked = state.names;
  const name = encodeURIComponent(state.at.assignment);
  find("#formgrader").href = `../formgrader/gradebook/${name && `${name}/${name}`}`;
}

function drawPlace() {
  const { rows, shown } = state, strip = find("#strip"), here = shown && currentRow(), who = named("who");
  while (strip.children.length > rows.length) strip.lastChild.remove();
  while (strip.children.length < rows.length) strip.append(document.createElement("i"));
  rows.forEach((row, place) => {
    const done = state.heading.kind === "automatic" ? (pointsOf(entryOf(row)) ?? row.automatic) >= state.heading.points : !waits(row);
    const look = `${done ? "done" : state.openElsewhere.includes(row.id) ? "taken" : ""}${row === here ? " here" : ""}`;
    if (strip.children[place].className !== look) strip.children[place].className = look;
  });
  setField(named("place"), here ? rows.indexOf(here) + 1 : "");
  find("#count").textContent = rows.length;
  const listed = state.names || state.at.list === DECISIONS ? rows.map(({ name, id }) => [name, id]) : [];
  whenChanged(who, JSON.stringify(listed), () => {
    listed.sort(([one], [other]) => one.localeCompare(other));
    who.replaceChildren(...listed.map(([name, id]) => new Option(name, id)));
  });
  who.hidden = !listed.length;
  if (document.activeElement !== who) who.value = here?.id ?? "";
  find("#onward").textContent = { automatic: "Next wrong", decisions: "Next undecided" }[state.heading?.kind] ?? "Next unmarked";
}

function whyEmpty() {
  if (clashHere() && state.heading && !currentRow()) return "This is no longer in the list.";
  if (!state.finished) return state.search && state.rows.length ? "Finding one that no other TA has… A page that was not closed properly keeps its answers for 90 seconds." : "Loading…";
  const left = (kind) => state.headings.reduce((sum, each) => sum + (each.kind === kind ? each.left : 0), 0);
  const marking = left("written") ? `Answers still unmarked: ${left("written")}.` : "Every answer is marked.";
  const deciding = left("decisions") ? ` Still to decide: ${left("decisions")}.` : "";
  return marking + deciding + (left("written") || deciding ? " Enter looks for one that no other TA has open." : "");
}

function drawCard() {
  const { shown } = state, card = find("#card");
  if (shown) setHtml(card, shown.card.body, outbox.keyOf(state.at));
  else whenChanged(card, whyEmpty(), () => card.replaceChildren(Object.assign(document.createElement("p"), { id: "empty", textContent: whyEmpty() })));
  if (shown || !state.heading) setHtml(find("#reference"), shown?.card.reference ?? "");
  // Pictures in an element that is not on the page are fetched all the same.
  for (const next of state.reserved.slice(0, 2).map((row) => state.cards[row])) {
    if (next && !preloaded.has(next) && preloaded.add(next)) document.createElement("div").innerHTML = next.body;
  }
}

function drawMark() {
  const { shown, rubric, heading } = state, list = find("#rubric"), entry = shown?.entry, row = currentRow();
  while (list.children.length > rubric.length) list.lastChild.remove();
  while (list.children.length < rubric.length) list.append(find("#item").content.firstElementChild.cloneNode(true));
  rubric.forEach(([item, html, worth], index) => {
    const line = list.children[index], [box, price] = line.querySelectorAll("input");
    line.dataset.index = index;
    line.querySelector("kbd").textContent = index + 1;
    setHtml(line.querySelector("span"), html);
    box.checked = Boolean(entry?.ticked.includes(item));
    setField(price, worthOf(item, worth));
  });
  const points = entry ? pointsOf(entry) : null, automatic = shown ? (row?.automatic ?? null) : null;
  const offered = round(rubric.reduce((sum, [item, , worth]) => sum + worthOf(item, worth), 0));
  setField(named("score"), points ?? automatic);
  setField(named("comment"), entry?.comment);
  find("#most").textContent = heading?.points ?? "";
  find("#source").textContent = [
    entry?.formgrader && "Marked in Formgrader.",
    rubric.length && entry && entry.typed !== null && !entry.formgrader && "Typed, so ticks do not change it.",
    automatic !== null && (points === null ? "Scored automatically." : `Overrides the automatic ${automatic}.`),
    shown && row?.extra && `Plus ${row.extra} extra credit.`,
    rubric.length && offered !== heading.points && `The items add up to ${offered}.`,
  ].filter(Boolean).join(" ");
  find("#marks").disabled = !shown;
  document.body.dataset.marked = points !== null;
}

function drawDecision() {
  const choice = state.shown?.entry, kind = find(".decision")?.dataset.kind;
  const [accept, dismiss, reopen] = document.querySelectorAll("[name=decide]");
  accept.hidden = choice !== "open" || kind !== "held";
  say(dismiss, choice === "open" ? (kind === "note" ? "Dismiss" : "Leave without a grade") : "");
  reopen.hidden = !choice || choice === "open";
  find("#choice").textContent = choice === "dismissed" && kind !== "note" ? "Left without a grade." : (CHOICES[choice] ?? "");
}

function drawMessages() {
  const clash = state.heading && clashHere(), row = currentRow(), change = newer();
  find("#clash").hidden = !clash;
  if (clash) {
    find("#clash-why").textContent = clash.why;
    find("#clash-theirs").textContent = row ? describe(row.entry) : "";
    find("#clash-mine").textContent = describe(clash.now);
    named("mine").disabled = !state.shown || !row;
  }
  const news = change === "entry" ? `Someone else has just changed this. ${describe(row.entry)}` : change && "This has changed since you opened it.";
  say(find("#newer"), news, find("#newer span"));
  find("#company").hidden = !(state.shown && state.openElsewhere.includes(state.at.row)) || Boolean(clash || news);
  const elsewhere = outbox.clashes.size - Boolean(clash), kept = outbox.edits.length;
  say(find("#unsaved"), elsewhere ? `Changes of yours that were not saved, elsewhere: ${elsewhere}.` : "", find("#unsaved span"));
  say(find("#offline"), state.offline && state.offline + (kept ? " Your changes are kept in this browser, and will be sent." : ""));
  say(find("#problem"), state.problem);
  say(find("#notice"), state.notice, find("#notice span"));
}

export function draw() {
  const deciding = state.at.list === DECISIONS;
  document.body.dataset.kind = deciding ? "decisions" : "answers";
  drawHeader();
  drawPlace();
  drawCard();
  deciding ? drawDecision() : drawMark();
  drawMessages();
}
