// A photograph, as large as the window, turned and zoomed as the TA likes.
const dialog = document.querySelector("#photo"), canvas = dialog.querySelector("canvas");
let picture, turns = 0;

function paint() {
  const { naturalWidth: width, naturalHeight: height } = picture, pen = canvas.getContext("2d");
  [canvas.width, canvas.height] = turns % 2 ? [height, width] : [width, height];
  // A drawing with no background is usually in black.
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.rotate((turns * Math.PI) / 2);
  pen.drawImage(picture, -width / 2, -height / 2);
}

// With no picture given, this opens the answer's first, or goes on to its next.
export async function enlarge(chosen) {
  const all = [...document.querySelectorAll("#card img[src]")];
  picture = chosen ?? all[dialog.open ? (all.indexOf(picture) + 1) % all.length : 0];
  if (!picture) return;
  turns = 0;
  dialog.classList.remove("zoomed");
  if (!dialog.open) dialog.showModal();
  canvas.width = 0;
  await picture.decode();
  paint();
}

export function turn() {
  turns += 1;
  paint();
}

export const zoom = () => dialog.classList.toggle("zoomed");
