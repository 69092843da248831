// Keeps the pictures that a notebook's cells link to. They go in IndexedDB, since one photograph would fill
// localStorage and leave no room for the text. Each is stored under its notebook, its cell's id and its file name.

const PICTURES = "pictures";
const linksTo = (source, name) => [name, encodeURI(name)].some(form => source.includes(`attachment:${form}`));

// What `action` gives for the store of pictures, once its changes are written.
async function withPictures(action) {
  const database = await new Promise((opened, failed) => {
    const request = indexedDB.open("reglab");
    request.onupgradeneeded = () => request.result.createObjectStore(PICTURES, { keyPath: ["notebook", "id", "name"] });
    request.onsuccess = () => opened(request.result);
    request.onerror = () => failed(request.error);
  });
  return new Promise((done, failed) => {
    const transaction = database.transaction(PICTURES, "readwrite"), request = action(transaction.objectStore(PICTURES));
    transaction.oncomplete = () => done(request?.result);
    transaction.onabort = () => failed(transaction.error);
  }).finally(() => database.close());
}

class KeptPictures {
  constructor(work, onChange) {
    Object.assign(this, { work, onChange, range: IDBKeyRange.bound([work.name], [work.name, []]) });
    // For each picture that is linked now: "writing", "kept" or "failed".
    this.states = new Map();
  }

  allKept() {
    return [...this.states.values()].every(state => state === "kept");
  }

  keep() {
    const before = this.states;
    this.states = new Map();
    for (const cell of this.work.notebook.cells.filter(cell => cell.source.includes("attachment:"))) {
      for (const [name, content] of Object.entries(cell.getAttachments?.() ?? {})) {
        if (!linksTo(cell.source, name)) continue;
        // The length tells apart two pictures of one name, without reading them at every key press.
        const key = [cell.id, name, Object.values(content)[0]?.length].join(" ");
        this.states.set(key, before.get(key) ?? "writing");
        if (!before.has(key)) this.write(key, { notebook: this.work.name, id: cell.id, name, content });
      }
    }
  }

  async write(key, picture) {
    const state = await withPictures(store => store.put(picture)).then(() => "kept", () => "failed");
    if (this.states.has(key)) this.states.set(key, state);
    this.onChange();
  }

  read() {
    return withPictures(store => store.getAll(this.range));
  }

  // Attach each of these to the cells that link to it and lack it. A cell's own picture comes before a namesake.
  restore(pictures) {
    for (const cell of this.work.notebook.cells.filter(cell => cell.setAttachments)) {
      const linked = pictures.filter(({ name }) => linksTo(cell.source, name));
      linked.sort((a, b) => (a.id === cell.id) - (b.id === cell.id));
      const kept = Object.fromEntries(linked.map(({ name, content }) => [name, content]));
      if (linked.length) cell.setAttachments({ ...kept, ...cell.getAttachments() });
    }
  }

  // Delete the pictures that no kept text links to any more.
  async dropUnlinked() {
    const keys = await withPictures(store => store.getAllKeys(this.range));
    const sources = Object.values(this.work.read()).map(({ source }) => source);
    const unlinked = keys.filter(([, , name]) => !sources.some(source => linksTo(source, name)));
    await withPictures(store => unlinked.forEach(key => store.delete(key)));
  }
}
