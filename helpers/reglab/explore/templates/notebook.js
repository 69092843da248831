// The viewer as an anywidget, with pictures from the kernel. See widget.py for the other end.

const GONE = "Python has restarted or stopped, so this figure cannot move. Run the cells above, then this one, again.";
const SLOW =
  "Waiting for Python, which may be busy with a cell. If it has stopped, run the cells above, then this one, again.";

function render({ model, el }) {
  // One widget can have several views, and each needs its own names for its inputs.
  const id = Math.random().toString(36).slice(2);
  el.innerHTML = model.get("html").replace(/ (id|for|name)="reglab-/g, ` $1="reglab-${id}-`);
  const root = el.querySelector(".reglab-live");
  const isSharp = devicePixelRatio > 1;
  const request = content => {
    try {
      model.send({ ...content, viewer: id, sharp: isSharp });
    } catch {
      viewer.stop(GONE);
    }
  };
  const viewer = new Viewer(root, request, SLOW);

  model.on("msg:custom", ({ viewer: to, key, ...picture }, [data] = []) => {
    if (to !== id) return;
    const file = data && { source: new Blob([data], { type: "image/png" }), bytes: data.byteLength };
    viewer.receive(key, { ...picture, ...file });
  });
  model.on("comm_live_update", () => viewer.stop(GONE));
  const checkOutdated = () => model.get("outdated") && viewer.stop(model.get("outdated"));
  model.on("change:outdated", checkOutdated);
  checkOutdated();

  root.addEventListener("keydown", event => {
    // Otherwise JupyterLab takes these keys to move between cells.
    if (/^(Arrow|Page|Home|End| )/.test(event.key)) event.stopPropagation();
    if (event.key === "Escape") root.closest(".jp-Cell")?.focus();
  });
  return () => viewer.stop("");
}

export default { render };
