// Turn keys and clicks into actions.
import * as act from "./actions.js";
import * as photo from "./photo.js";
import { listKey, state, worthOf } from "./state.js";
import { draw, find, named } from "./view.js";

const card = find("#card");
const leave = () => card.focus();
const scroll = (pages) => card.scrollBy(0, pages * card.clientHeight);
const inRange = (input) => input.valueAsNumber >= 0 && input.valueAsNumber <= state.heading.points;
const refuseNumber = () => act.refuse(`That number was not taken. Give one from 0 to ${state.heading.points}.`);
let beforeTyping;

const KEYS = {
  enter: act.onward,
  arrowright: () => act.step(1),
  arrowleft: () => act.step(-1),
  backspace: act.back,
  pagedown: () => scroll(0.85),
  pageup: () => scroll(-0.85),
  0: act.zero,
  u: act.undo,
  p: () => photo.enlarge(),
  s: () => act.canMark() && (named("score").focus(), named("score").select()),
  c: () => act.canMark() && named("comment").focus(),
  "?": () => find("#help").showModal(),
  ...Object.fromEntries([..."123456789"].map((digit) => [digit, () => act.tick(digit - 1)])),
};
const PHOTO_KEYS = { r: photo.turn, "+": photo.zoom, "=": photo.zoom, "-": photo.zoom, p: () => photo.enlarge() };
const BUTTONS = {
  onward: act.onward,
  next: KEYS.arrowright,
  previous: KEYS.arrowleft,
  zero: act.zero,
  clear: act.clear,
  restore: act.restore,
  refresh: act.refresh,
  publish: act.publish,
  decide: act.decide,
  choose: act.choose,
  open: act.openExercise,
  clash: act.openClash,
  mine: () => act.settleClash(true),
  theirs: () => act.settleClash(false),
  read: () => (state.notice = ""),
  help: KEYS["?"],
  turn: photo.turn,
  zoom: photo.zoom,
  close: () => find("dialog[open]").close(),
};
const CHANGES = {
  list: ({ value }) => act.openList(state.headings.find((heading) => listKey(heading) === value)),
  who: ({ value }) => act.jumpTo(value),
  names: ({ checked }) => (state.names = checked),
  tick: (box) => act.tick(Number(box.closest(".item").dataset.index)),
  place({ value }) {
    const row = value && state.rows[Math.min(Math.max(Math.round(value), 1), state.rows.length) - 1];
    if (row) act.jumpTo(row.id);
  },
  price(input) {
    const [item, , worth] = state.rubric[input.closest(".item").dataset.index];
    inRange(input) ? act.reprice(item, worthOf(item, worth), input.valueAsNumber) : refuseNumber();
  },
};

document.addEventListener("keydown", (event) => {
  const { target } = event, key = event.key.toLowerCase(), modified = event.ctrlKey || event.metaKey;
  const run = (...steps) => (event.preventDefault(), steps.forEach((each) => each()), draw());
  if (event.isComposing) return;
  // A key that marks closes a photograph first, so that the TA sees what it did.
  if (find("#photo").open && !modified && /^[\dsc]$/.test(key)) find("#photo").close();
  if (find("dialog[open]")) return find("#photo").open && !modified && PHOTO_KEYS[key] && run(PHOTO_KEYS[key]);
  if (key === "enter" && modified) return run(leave, act.onward);
  if (key === "escape" || (key === "enter" && target.type === "number")) return run(leave);
  if (modified || event.altKey || target.matches("textarea, select, [type=number]")) return;
  if (key === "enter" && target.matches("button, summary, a")) return;
  if (key === "enter" && target.matches("img")) return run(() => photo.enlarge(target));
  // A key that is held down would tick and untick, or skip answers that nobody has read.
  if (event.repeat && /^(\d|enter)$/.test(key)) return event.preventDefault();
  if (KEYS[key]) run(() => (state.problem = ""), KEYS[key]);
});

document.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  if (button) {
    state.problem = "";
    BUTTONS[button.name](button.value);
    draw();
  } else if (target.matches("#card img[src]")) photo.enlarge(target);
  else if (target.matches("#photo canvas")) photo.zoom();
  else if (target.matches("#strip i")) act.jumpTo(state.rows[[...target.parentNode.children].indexOf(target)].id);
  // After a click of the mouse, Enter should move on and not press the same thing again.
  if (detail && target.closest("button, summary, a, [type=checkbox]") && !find("dialog[open]")) leave();
});

// A score counts from its first digit, so that no key is needed to confirm it. A bad one puts back what was there.
document.addEventListener("input", ({ target }) => {
  if (target.type === "number" && !target.dataset.typing) beforeTyping = state.shown?.entry;
  if (target.type === "number") target.dataset.typing = "yes";
  state.problem = "";
  if (target.name === "comment") act.comment(target.value);
  if (target.name !== "score") return;
  if (inRange(target)) act.mark({ typed: target.valueAsNumber });
  else if (!target.value && !target.validity.badInput) act.mark({ typed: null });
  else act.mark(beforeTyping), refuseNumber();
});

document.addEventListener("change", ({ target }) => {
  if (target.name !== "score") CHANGES[target.name]?.(target);
  if (target.matches("select")) leave();
  draw();
});

document.addEventListener("focusout", ({ target }) => {
  if (!target.dataset?.typing) return;
  delete target.dataset.typing;
  queueMicrotask(draw);
});

document.querySelectorAll("dialog").forEach((dialog) => dialog.addEventListener("close", () => document.activeElement.matches("textarea, input") || leave()));
leave();
act.start();
