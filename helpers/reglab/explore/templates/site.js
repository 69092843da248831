// The viewer on a web page, with pictures that site.py drew beforehand.
// They come by script and image elements, which unlike `fetch` also work in a page opened from a disk.

const FAILED = "This picture could not be loaded. Check the connection, and move the control again.";

function load(element, address) {
  return new Promise((resolve, reject) => {
    Object.assign(element, { onload: () => resolve(element), onerror: reject, src: address });
  });
}

function mount(root) {
  const folder = root.dataset.folder;
  let index;
  const fetchPicture = async key => {
    index ??= load(document.head.appendChild(document.createElement("script")), `${folder}/index.js`);
    try {
      const [{ pictures }, source] = await Promise.all([index, load(new Image(), `${folder}/${key}.webp`)]);
      viewer.receive(key, { ...pictures[key], source });
    } catch {
      index = null; // The viewer says so if the reader is kept waiting, and then asks again.
    }
  };
  const viewer = new Viewer(root, ({ fresh }) => fresh.forEach(fetchPicture), FAILED);
}

const mountAll = () => document.querySelectorAll(".reglab-live[data-folder]").forEach(mount);
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mountAll);
else mountAll();
