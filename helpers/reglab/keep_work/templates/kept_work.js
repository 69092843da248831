// Keeps the cells that a student wrote or changed in localStorage, and offers back whatever the open copy lacks.
// One item per notebook maps a cell's id to its source, its type, its place, the notebook's own cell that it follows,
// and the time when it was typed. Items from version 1 have no times.

// The notebook's metadata holds the same times, so that of two versions of a cell the newer can be told.
const TIMES = "reglab_typed";
const OUR_ID = /^[0-9a-f]{10}$|-(prompt|check)$/;
const PLACEHOLDER = /# replace (this line|the dots) with your answer|^YOUR ANSWER HERE$/;

class KeptWork {
  constructor(model) {
    this.model = model;
    this.notebook = model.sharedModel;
    this.name = model.getMetadata("reglab").lesson;
    this.key = "reglab:" + this.name;
    this.blanks = new Map();
    this.opened();
  }

  // What the notebook holds now came from a file, and was not typed.
  opened() {
    this.seen = new Map(this.notebook.cells.map(cell => [cell.id, cell.source]));
    // By cell id, the text that this copy last stored. Any other stored text is another copy's, and is never lost.
    this.own = new Map();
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

  indexOf(id) {
    return this.notebook.cells.findIndex(cell => cell.id === id);
  }

  isAdded(id) {
    return !this.blanks.has(id) && !OUR_ID.test(id);
  }

  isUntouched({ id, source }) {
    return source.trim() === this.blanks.get(id)?.trim();
  }

  // A file may be from an earlier build, whose own wording differs from the blank notebook's.
  cameWithWork(cell) {
    const { id, source, cell_type } = cell;
    if (!source.trim() || this.isUntouched(cell) || PLACEHOLDER.test(source.trim())) return false;
    return !OUR_ID.test(id) || (cell_type === "code" && this.blanks.has(id));
  }

  keep() {
    const times = this.model.getMetadata(TIMES) ?? {}, typedNow = {}, stored = new Map(), now = Date.now();
    this.change(kept => {
      let after = null;
      this.notebook.cells.forEach((cell, place) => {
        const { id, source, cell_type } = cell, earlier = kept[id];
        const typed = source !== this.seen.get(id), ours = earlier && earlier.source === this.own.get(id);
        if (typed) typedNow[id] = now;
        const time = typedNow[id] ?? times[id] ?? 0;
        if (this.isUntouched(cell)) {
          if (typed && ours) delete kept[id];
        } else if (earlier?.source === source) {
          kept[id] = { source, cell_type, after, place, time: Math.max(time, earlier.time ?? 0) };
          stored.set(id, source);
        } else if (typed ? source.trim() : this.cameWithWork(cell) && isNewer(time, earlier)) {
          if (earlier && !ours) {
            // A raw cell is never run, so it cannot override the answer above it.
            kept[`earlier-${now}-${place}`] = { ...earlier, cell_type: "raw", after: id, place };
          }
          kept[id] = { source, cell_type, after, place, time };
          stored.set(id, source);
        }
        if (!this.isAdded(id)) after = id;
      });
    });
    stored.forEach((source, id) => this.own.set(id, source));
    this.notebook.cells.forEach(cell => this.seen.set(cell.id, cell.source));
    if (Object.keys(typedNow).length) this.model.setMetadata(TIMES, { ...times, ...typedNow });
  }

  // Called only when the student deletes or merges cells, so that reloading a blank file erases nothing.
  dropDeleted() {
    this.change(kept => {
      for (const [id, source] of this.own) {
        if (this.indexOf(id) >= 0) continue;
        if (kept[id]?.source === source) delete kept[id];
        this.own.delete(id);
        this.seen.delete(id);
      }
    });
  }

  missing() {
    return Object.entries(this.read()).filter(([id, { source }]) => source !== this.own.get(id));
  }

  restore() {
    const kept = this.read();
    for (const [id, entry] of this.missing().sort(([, a], [, b]) => a.place - b.place)) {
      const { source, cell_type } = entry, index = this.indexOf(id), cell = this.notebook.cells[index];
      if (cell) {
        if (this.cameWithWork(cell)) this.notebook.insertCell(index + 1, { source: cell.source, cell_type: "raw" });
        cell.setSource(source);
      } else {
        const exerciseHasLeft = entry.after === `${id}-prompt` && this.indexOf(entry.after) < 0;
        const note = { cell_type: "markdown", source: `Your answer to \`${id}\`, which is no longer in this notebook:` };
        const cells = [...(exerciseHasLeft ? [note] : []), { id, source, cell_type }];
        this.notebook.insertCells(this.placeFor(entry, kept), cells);
      }
      this.seen.set(id, source);
    }
  }

  placeFor({ after, place }, kept) {
    const { cells } = this.notebook;
    let index = this.indexOf(after) + 1;
    if (after !== null && !index) {
      // The cell that it followed has been reworded or removed. What matters is that it runs after the set-up and
      // the work that came before it, and before the work that came after.
      const earlier = cell => kept[cell.id]?.place < place, later = cell => kept[cell.id]?.place > place;
      const first = Math.max(cells.findIndex(cell => cell.cell_type === "code"), cells.findLastIndex(earlier)) + 1;
      const next = cells.findIndex((cell, position) => position >= first && later(cell));
      index = Math.max(first, Math.min(place, next < 0 ? cells.length : next));
      // Not between a question and its answer, nor between that and its check.
      while (index > first && cells[index - 1].id === `${cells[index]?.id}-prompt`) index--;
      while (cells[index]?.id.endsWith("-check")) index++;
    }
    while (cells[index] && this.isAdded(cells[index].id) && kept[cells[index].id]?.place <= place) index++;
    return index;
  }

  forget() {
    this.change(kept => this.missing().forEach(([id]) => delete kept[id]));
  }
}

// Equal times with different text mean that the file was edited elsewhere, afterwards.
function isNewer(time, stored) {
  return !stored || (time > 0 && time >= (stored.time ?? 0));
}
