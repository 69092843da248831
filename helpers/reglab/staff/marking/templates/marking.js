// Sends each change as it is made, and shows the view that comes back. Only Python's cleaned HTML is set as HTML.
const MOVES = ["next", "previous", "unmarked", "place", "question"];
const KEYS = { ArrowRight: "next", ArrowLeft: "previous", Enter: "unmarked", 0: "zero" };
const FIELDS = { c: "comment", s: "score" };
const CHANGES = ["tick", "score", "zero", "clear", "reprice", "comment"];
const PUBLISH_AFTER = 2000;
const NO_REPLY_AFTER = 10000;

function render({ model, el }) {
  el.innerHTML = model.get("page");
  const root = el.firstElementChild;
  const find = (selector) => root.querySelector(selector);
  const field = (name) => find(`[name=${name}]`);
  const comment = field("comment");
  const waiting = new Map();
  const htmlShown = new WeakMap();
  let commentWas = "", problem = "", unpublished = false, publishTimer, replyTimer;

  // Until the next answer shows, a key could only be meant for the wrong one.
  const moving = () => [...waiting.values()].some((action) => MOVES.includes(action));

  function send(action, value = null) {
    if (moving() && CHANGES.includes(action)) return;
    const id = Math.random();
    waiting.set(id, action);
    if (action !== "comment" && action !== "publish") problem = "";
    unpublished = action !== "publish" && (unpublished || CHANGES.includes(action));
    clearTimeout(publishTimer);
    comment.readOnly = moving();
    root.ariaBusy = "true";
    if (action === "publish") find(".notice").textContent = "Updating the results…";
    else replyTimer ??= setTimeout(warnOfSilence, NO_REPLY_AFTER);
    model.send({ id, action, value });
  }

  function warnOfSilence() {
    find(".problem").textContent = "No reply, so your last changes are not saved yet. Is `reglab mark` still running?";
  }

  function setHtml(node, html) {
    if (htmlShown.get(node) === html) return;
    htmlShown.set(node, html);
    node.innerHTML = html;
    node.scrollTop = 0;
  }

  function setNumber(input, value) {
    if (!input.dataset.typing) input.value = value ?? "";
  }

  function showRubric(items, locked) {
    const list = find(".rubric");
    while (list.children.length > items.length) list.lastElementChild.remove();
    while (list.children.length < items.length) list.append(find("template").content.firstElementChild.cloneNode(true));
    items.forEach(([html, points, ticked], index) => {
      const row = list.children[index];
      const [box, worth] = row.querySelectorAll("input");
      row.dataset.index = index;
      row.querySelector("kbd").textContent = index + 1;
      setHtml(row.querySelector("span"), html);
      Object.assign(box, { checked: ticked, disabled: locked });
      setNumber(worth, points);
    });
  }

  function show(view) {
    waiting.delete(view.id);
    clearTimeout(replyTimer);
    replyTimer = null;
    find(".problem").textContent = problem = view.problem || problem;
    // An earlier view would undo, on screen, a change that is still on its way.
    if (waiting.size || !view.rubric) return;
    root.querySelectorAll("[data-text]:not(.problem)").forEach((node) => (node.textContent = view[node.dataset.text]));
    root.querySelectorAll("[data-html]").forEach((node) => setHtml(node, view[node.dataset.html]));
    const picker = field("question");
    picker.length = view.questions.length;
    view.questions.forEach((text, index) => Object.assign(picker.options[index], { text, value: index }));
    picker.value = view.question;
    Object.assign(find("progress"), { max: view.count, value: view.count - view.left });
    find(".left").textContent = view.left ? `${view.left} left` : "All marked";
    field("names").checked = view.names;
    setNumber(field("place"), view.place);
    setNumber(field("score"), view.score);
    showRubric(view.rubric, view.source === "formgrader");
    const answer = `${view.question} ${view.place}`;
    if (answer !== root.dataset.answer || document.activeElement !== comment || view.problem) {
      comment.value = commentWas = view.comment;
    }
    comment.readOnly = false;
    Object.assign(root.dataset, { answer, source: view.source });
    root.ariaBusy = "false";
    if (unpublished && !view.left) publishTimer = setTimeout(send, PUBLISH_AFTER, "publish");
  }

  root.addEventListener("input", ({ target }) => {
    if (target.type === "number") target.dataset.typing = "yes";
    if (target !== comment) return;
    send("comment", [commentWas, comment.value]);
    commentWas = comment.value;
  });

  root.addEventListener("focusout", ({ target }) => delete target.dataset.typing);

  root.addEventListener("change", ({ target }) => {
    if (target === comment) return;
    delete target.dataset.typing;
    if (target.validity.badInput) return void (find(".problem").textContent = "Not saved: that is not a number.");
    const value = target.type === "checkbox" ? target.checked : target.value === "" ? null : Number(target.value);
    const item = target.closest(".item");
    send(target.name, item ? [Number(item.dataset.index), value] : value);
    if (target.name === "question") root.focus({ preventScroll: true });
  });

  root.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("button");
    if (button) send(button.name);
    // After a click of the mouse, Enter should move on and not press the same button again.
    if (button && detail) root.focus({ preventScroll: true });
  });

  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const modified = event.ctrlKey || event.metaKey;
    const act = (...steps) => (event.preventDefault(), event.stopPropagation(), steps.forEach((step) => step()));
    const leave = () => root.focus({ preventScroll: true });
    if (key === "Enter" && modified) return act(leave, () => send("unmarked"));
    if (key === "Escape" || (key === "Enter" && target.type === "number")) return act(leave);
    if (modified || event.altKey || target.matches("textarea, select, [type=number]")) return;
    if (key === "Enter" && target.matches("button, summary")) return;
    const input = FIELDS[key.toLowerCase()] && field(FIELDS[key.toLowerCase()]);
    if (KEYS[key]) act(() => send(KEYS[key]));
    else if (input) act(() => input.focus(), () => input !== comment && input.select());
    else if (/^[1-9]$/.test(key)) act(() => root.querySelectorAll("[name=tick]")[key - 1]?.click());
  });

  model.on("msg:custom", show);
  send("show");
  setTimeout(() => root.focus({ preventScroll: true }), 300);
  return () => model.off("msg:custom", show);
}

export default { render };
