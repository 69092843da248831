// Keeps a student's answers and added cells in localStorage, and offers back whatever the open notebook lacks.
// One item per lesson maps a cell's id to its source, its type and the lesson's own cell that it follows.

const blanks = new Map(Object.entries(JSON.parse(document.getElementById("reglab-blank-answers").textContent)));
const isAdded = cell => !blanks.has(cell.id) && !/^[0-9a-f]{10}$|-(prompt|check)$/.test(cell.id);
const isBlank = cell => ["", blanks.get(cell.id)].includes(cell.source.trim());
const isWork = cell => (blanks.has(cell.id) || isAdded(cell)) && !isBlank(cell);

class KeptLesson {
  // By cell id, the text that this copy last stored. Any other stored text is from another copy, and is never replaced.
  own = new Map();

  constructor(context) {
    this.context = context;
    this.notebook = context.model.sharedModel;
    this.key = "reglab:" + context.model.getMetadata("reglab").lesson;
  }

  read() {
    return JSON.parse(localStorage.getItem(this.key)) ?? {};
  }

  change(edit) {
    const kept = this.read();
    edit(kept);
    if (Object.keys(kept).length) localStorage.setItem(this.key, JSON.stringify(kept));
    else localStorage.removeItem(this.key);
  }

  cell(id) {
    return this.notebook.cells.find(cell => cell.id === id);
  }

  keep() {
    const stored = new Map();
    this.change(kept => {
      let after = null;
      this.notebook.cells.forEach((cell, place) => {
        const { id, source, cell_type } = cell, earlier = kept[id];
        if (isWork(cell)) {
          const edited = source !== this.own.get(id);
          if (edited && earlier && ![source, this.own.get(id)].includes(earlier.source)) {
            // A raw cell is never run, so it cannot override the answer above it.
            const aside = { ...earlier, cell_type: "raw", after: isAdded(cell) ? after : id, place };
            kept[`earlier-${Date.now()}-${place}`] = aside;
          }
          if (edited || earlier?.source === source) kept[id] = { source, cell_type, after, place };
          stored.set(id, source);
        }
        if (!isAdded(cell)) after = id;
      });
    });
    stored.forEach((source, id) => this.own.set(id, source));
  }

  // Called only when the student deletes or merges cells, so that reloading a blank file erases nothing.
  dropDeleted() {
    this.change(kept => {
      for (const [id, source] of this.own) {
        if (this.cell(id)) continue;
        if (kept[id]?.source === source) delete kept[id];
        this.own.delete(id);
      }
    });
  }

  missing() {
    const present = new Set(this.notebook.cells.filter(isWork).map(cell => cell.id));
    return Object.entries(this.read()).filter(([id]) => !this.own.has(id) && !present.has(id));
  }

  restore() {
    // Last first, since each added cell goes directly below the cell that it followed.
    for (const [id, { source, cell_type, after }] of this.missing().sort(([, a], [, b]) => b.place - a.place)) {
      const { cells } = this.notebook;
      const below = after === null ? 0 : cells.indexOf(this.cell(after)) + 1 || cells.length;
      if (this.cell(id)) this.cell(id).setSource(source);
      else this.notebook.insertCell(below, { id, source, cell_type });
    }
  }

  forget() {
    if (!confirm("Delete the earlier work on this lesson from this browser? This cannot be undone.")) return;
    this.change(kept => this.missing().forEach(([id]) => delete kept[id]));
  }

  // Made in the page, so that it needs no server.
  download() {
    const file = new Blob([JSON.stringify(this.context.model.toJSON(), null, 1)], { type: "application/x-ipynb+json" });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(file);
    link.download = this.context.path.split("/").pop();
    link.click();
  }
}

while (!window.jupyterapp) await new Promise(resume => setTimeout(resume, 100));
const { shell, commands } = window.jupyterapp;
const bar = document.getElementById("reglab-keep-template").content.firstElementChild.cloneNode(true);
const part = name => bar.querySelector(`[data-part=${name}]`);
const lessons = new WeakMap();
const current = () => lessons.get(shell.currentWidget?.context);

function say(name, text) {
  // A screen reader would announce the same words again at every key press.
  if (part(name).textContent !== text) part(name).textContent = text;
}

function update(lesson = current()) {
  bar.hidden = !current();
  try {
    lesson?.keep();
    const count = current()?.missing().length ?? 0;
    part("offer").hidden = !count;
    say("count", String(count));
    say("status", "Your answers are kept in this browser.");
    part("status").classList.remove("failed");
  } catch (error) {
    console.error(error);
    say("status", "This browser cannot keep your answers. Download them often.");
    part("status").classList.add("failed");
  }
}

async function follow() {
  const context = shell.currentWidget?.context;
  await context?.ready;
  if (context?.model.getMetadata?.("reglab")?.lesson && !lessons.has(context)) {
    const lesson = new KeptLesson(context);
    lessons.set(context, lesson);
    context.model.contentChanged.connect(() => update(lesson));
  }
  update();
}

for (const action of ["download", "restore", "forget"]) {
  part(action).onclick = () => {
    current()[action]();
    update();
  };
}
commands.commandExecuted.connect((_, { id, result }) => {
  const lesson = current();
  if (/^notebook:(delete|cut|merge)-cell/.test(id)) result.then(() => lesson?.dropDeleted());
});
shell.currentChanged.connect(follow);
document.body.append(bar);
follow();
