// The bar at the top of JupyterLab: it follows the open notebook, and says whether its work is being kept.

const part = name => document.querySelector(`#reglab-keep [data-part=${name}]`);
while (!window.jupyterapp) await new Promise(resume => setTimeout(resume, 100));
const { shell, commands, serviceManager } = window.jupyterapp;
const followed = new WeakSet(), works = new WeakMap();
const openFile = () => shell.currentWidget?.context;
let paused = false;

// Changes that we make, or that loading a file makes, are not the student's typing.
function withoutKeeping(action) {
  paused = true;
  try {
    action();
  } finally {
    paused = false;
  }
}

function say(text, warning) {
  // A screen reader would announce the same words again at every key press.
  if (part("status").textContent !== text) part("status").textContent = text;
  part("status").classList.toggle("warning", warning);
}

function update(changed) {
  if (paused) return;
  const file = openFile(), work = works.get(file);
  part("download").hidden = !file?.model.cells;
  part("offer").hidden = true;
  try {
    withoutKeeping(() => (changed ?? work)?.keep());
    (changed ?? work)?.pictures.keep();
    if (!file) return say("Lessons that you open are kept in this browser.", false);
    if (!work) return say("This file is not kept in this browser. Download it.", true);
    const count = String(work.missing().length);
    if (part("count").textContent !== count) part("count").textContent = count;
    part("offer").hidden = count === "0";
    if (!work.pictures.allKept()) say("Your text is kept in this browser, but not your pictures. Download them.", true);
    else say("Your answers are kept in this browser.", false);
  } catch (error) {
    console.error(error);
    say("This browser cannot keep your answers. Download them often.", true);
  }
}

async function blankCells(path, name) {
  const { baseUrl, token } = serviceManager.serverSettings;
  const address = `${baseUrl}reglab/blank-cells?${new URLSearchParams({ path, name })}`;
  const response = await fetch(address, { headers: token ? { Authorization: `token ${token}` } : {} });
  if (!response.ok) throw new Error(`The blank notebook could not be fetched: ${response.status}`);
  return new Map(Object.entries(await response.json()));
}

// JupyterLab does not notice an upload over an open notebook, and its next save would offer to overwrite the upload.
function showUploads(file) {
  let saving = false;
  file.saveState.connect((_, state) => (saving = state === "started"));
  serviceManager.contents.fileChanged.connect(async (contents, { type, newValue }) => {
    if (type !== "save" || newValue.path !== file.path || saving || file.isDisposed) return;
    // A large upload comes in pieces, and cannot be read until the last.
    if (await contents.get(file.path, { type: "notebook", content: true }).catch(() => null)) await file.revert();
  });
}

async function follow() {
  const file = openFile();
  await file?.ready;
  if (file?.model.getMetadata?.("reglab")?.lesson && !followed.has(file)) {
    followed.add(file);
    const { model } = file, work = new KeptWork(model), load = model.fromJSON.bind(model);
    work.blanks = await blankCells(file.path, work.name).finally(() => update());
    work.pictures = new KeptPictures(work, () => update());
    works.set(file, work);
    model.contentChanged.connect(() => update(work));
    // No signal comes before a notebook is loaded again from its file.
    model.fromJSON = content => {
      withoutKeeping(() => load(content));
      work.opened();
      update(work);
    };
    showUploads(file);
    work.pictures.dropUnlinked().catch(console.error);
  }
  update();
}

part("restore").onclick = async () => {
  // The text comes back even if the pictures cannot be read.
  const work = works.get(openFile()), pictures = await work.pictures.read().catch(() => []);
  withoutKeeping(() => {
    work.restore();
    work.pictures.restore(pictures);
  });
  update(work);
};
part("forget").onclick = () => {
  const work = works.get(openFile());
  if (!confirm("Delete the work on offer from this browser? This cannot be undone.")) return;
  work.forget();
  update();
  work.pictures.dropUnlinked().catch(console.error);
};
// Made in the page, so that it needs no server.
part("download").onclick = () => {
  const { model, path } = openFile(), link = document.createElement("a");
  const content = new Blob([JSON.stringify(model.toJSON(), null, 1)], { type: "application/x-ipynb+json" });
  Object.assign(link, { href: URL.createObjectURL(content), download: path.split("/").pop() }).click();
};
commands.commandExecuted.connect((_, { id, result }) => {
  const work = works.get(openFile());
  if (/^notebook:(delete|cut|merge)-cell/.test(id)) result.then(() => work?.dropDeleted());
});
shell.currentChanged.connect(follow);
follow();
