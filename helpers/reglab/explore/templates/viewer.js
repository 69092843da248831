// The viewer of an explorable, for the notebook and the website alike.
//
// A setting is the place of each control on its scale, and its key joins them: "3_0". The viewer keeps the pictures
// near the present setting. Each is a patch to lay over the first picture, whose key is "first".
// It calls `request({keys, fresh, needed})` with the keys that it lacks, most urgent first, those of them that are not
// already on their way, and those that the reader is waiting for. Each call replaces the one before.
// The answers come to `receive(key, picture)`, where a picture is {source, bytes, x, y, caption} or {note}.

const STORE_BYTES = 16e6;
// What a link of 20 Mbit/s carries in a round trip of 100 ms. More would only stand in a queue.
const BYTES_IN_FLIGHT = 250e3;
const MOST_IN_FLIGHT = 16;
// How many steps are fetched along the control in use, along it before it has moved, and along any other.
const REACH = { moved: 40, unmoved: 8, other: 2 };
const PATIENCE_MS = 2500;

class Control {
  constructor(row) {
    this.row = row;
    this.inputs = [...row.querySelectorAll("input")];
    this.type = this.inputs[0].type;
    this.words = JSON.parse(row.dataset.words ?? "[]");
    this.size = { range: this.words.length, radio: this.inputs.length, checkbox: 2 }[this.type];
  }

  get place() {
    if (this.type === "radio") return this.inputs.findIndex(input => input.checked);
    return Number(this.type === "range" ? this.inputs[0].value : this.inputs[0].checked);
  }

  showValue() {
    if (this.type !== "range") return;
    this.inputs[0].setAttribute("aria-valuetext", this.words[this.place]);
    this.row.querySelector(".reglab-readout").textContent = this.words[this.place];
  }
}

class Viewer {
  constructor(root, request, slowNote) {
    Object.assign(this, { root, request, slowNote });
    this.controls = [...root.querySelectorAll(".reglab-control")].map(row => new Control(row));
    this.store = new Map();
    this.requested = new Set();
    this.active = this.controls[0];
    this.direction = 0;
    this.setting = this.controls.map(control => control.place);
    this.shown = this.key;

    const turnTo = control => {
      if (control !== this.active) [this.active, this.direction] = [control, 0];
      this.isWatched = true;
      this.refresh();
    };
    const turnAway = () => {
      this.isWatched = root.matches(":hover, :focus-within");
      this.refresh();
    };
    // Moving, not entering: a figure that scrolls under a resting pointer has not been turned to.
    root.addEventListener("pointermove", () => this.isWatched || turnTo(this.active));
    root.addEventListener("pointerleave", turnAway);
    root.addEventListener("focusout", () => setTimeout(turnAway));
    this.controls.forEach((control, axis) => {
      control.row.addEventListener("focusin", () => turnTo(control));
      control.row.addEventListener("input", () => {
        [this.active, this.direction] = [control, Math.sign(control.place - this.setting[axis])];
        this.setting = this.controls.map(each => each.place);
        control.showValue();
        turnTo(control);
      });
    });
  }

  get key() {
    return this.setting.join("_");
  }

  receive(key, picture) {
    this.requested.delete(key);
    if (this.isStopped || this.store.has(key)) return;
    this.store.set(key, picture);
    if (key !== "first") this.typicalBytes = picture.bytes;
    this.refresh();
  }

  // Give up every picture and turn the controls off, with a note that says why.
  stop(note) {
    this.isStopped = true;
    clearTimeout(this.timer);
    this.store.forEach(picture => picture.bitmap?.close());
    this.store.clear();
    this.controls.forEach(control => control.inputs.forEach(input => (input.disabled = true)));
    this.root.removeAttribute("aria-busy");
    this.say(note);
  }

  say(note) {
    this.root.querySelector(".reglab-note").textContent = note;
    this.root.classList.toggle("reglab-outdated", Boolean(note));
  }

  refresh() {
    if (this.isStopped) return;
    const nearby = this.nearby();
    const best = this.bestToShow();
    if (best !== this.shown) this.show(best);
    const isWaiting = this.shown !== this.key;
    this.watchTheWait(isWaiting);
    const next = nearby.filter(({ isNext }) => isNext).map(({ key }) => key);
    this.decode(new Set(this.isWatched || isWaiting ? ["first", best, ...next] : []));
    const wanted = this.isWatched || isWaiting ? ["first", ...nearby.map(({ key }) => key)] : [];
    this.trim(new Set(wanted));
    this.fetch(wanted.filter(key => !this.store.has(key)), isWaiting);
  }

  // The present setting and those that one control leads to, the likeliest first.
  nearby() {
    const found = [{ key: this.key, rank: 0, isNext: true }];
    this.controls.forEach((control, axis) => {
      const isActive = control === this.active;
      const reach = !isActive ? REACH.other : this.direction ? REACH.moved : REACH.unmoved;
      for (let place = 0; place < control.size; place++) {
        const offset = place - this.setting[axis];
        const steps = control.type === "range" ? Math.abs(offset) : 1;
        if (!offset || steps > reach) continue;
        const rank = steps * (!isActive ? 6 : offset * this.direction < 0 ? 2.5 : 1);
        found.push({ key: this.setting.with(axis, place).join("_"), rank, isNext: steps <= (isActive ? 2 : 1) });
      }
    });
    return found.sort((a, b) => a.rank - b.rank);
  }

  // The present setting's picture or, during a drag that outruns the link, the nearest on the way to it.
  bestToShow() {
    const axis = this.controls.indexOf(this.active);
    const from = Number(this.shown.split("_")[axis]);
    if (this.setting.with(axis, from).join("_") !== this.shown) return this.store.has(this.key) ? this.key : this.shown;
    for (let place = this.setting[axis]; place !== from; place += Math.sign(from - place)) {
      const key = this.setting.with(axis, place).join("_");
      if (this.store.has(key)) return key;
    }
    return this.shown;
  }

  show(key) {
    const [first, picture] = [this.store.get("first"), this.store.get(key)];
    if (!picture.note) {
      if (!first?.bitmap || !picture.bitmap) return;
      const image = this.root.querySelector("img");
      if (!this.context) {
        const canvas = document.createElement("canvas");
        Object.assign(canvas, { width: first.bitmap.width, height: first.bitmap.height, ariaHidden: "true" });
        image.after(canvas);
        this.context = canvas.getContext("2d", { alpha: false });
      }
      this.context.drawImage(first.bitmap, 0, 0);
      this.context.drawImage(picture.bitmap, picture.x, picture.y);
      image.alt = this.root.querySelector(".reglab-caption").textContent = picture.caption;
    }
    this.note = picture.note;
    this.say(this.note ?? "");
    this.root.dataset.shown = this.shown = key;
  }

  watchTheWait(isWaiting) {
    if (isWaiting) {
      this.root.setAttribute("aria-busy", "true");
      if (this.waitingSince === this.shown) return;
      clearTimeout(this.timer);
      this.waitingSince = this.shown;
      this.timer = setTimeout(() => {
        this.say(this.slowNote);
        this.requested.clear(); // A request may have been lost, so the next move asks afresh.
      }, PATIENCE_MS);
    } else if (this.waitingSince) {
      this.root.removeAttribute("aria-busy");
      clearTimeout(this.timer);
      this.waitingSince = null;
      this.say(this.note ?? "");
    }
  }

  // A decoded picture shows at once but takes megabytes, so only these few are kept so.
  decode(keys) {
    for (const [key, picture] of this.store) {
      if (!keys.has(key)) {
        picture.bitmap?.close();
        picture.bitmap = null;
      } else if (picture.source && !picture.bitmap && !picture.isDecoding) {
        picture.isDecoding = true;
        createImageBitmap(picture.source).then(bitmap => {
          if (this.store.get(key) !== picture) return bitmap.close();
          Object.assign(picture, { bitmap, isDecoding: false });
          this.refresh();
        });
      }
    }
  }

  // Drop the oldest pictures that are not wanted, until the store is within its bound.
  trim(wanted) {
    let bytes = [...this.store.values()].reduce((sum, picture) => sum + (picture.bytes ?? 0), 0);
    for (const [key, picture] of this.store) {
      if (bytes <= STORE_BYTES) return;
      if (wanted.has(key) || key === "first") continue;
      bytes -= picture.bytes ?? 0;
      picture.bitmap?.close();
      this.store.delete(key);
    }
  }

  fetch(missing, isWaiting) {
    const room = Math.max(3, Math.min(MOST_IN_FLIGHT, Math.floor(BYTES_IN_FLIGHT / (this.typicalBytes ?? 30e3))));
    const keys = missing.slice(0, room);
    const isUrgent = isWaiting && !this.store.has(this.key) && this.urgentKey !== this.key;
    // A message costs the kernel time too, so wait until the nearer half of the list has something new.
    const hasNews = keys.slice(0, Math.ceil(room / 2)).some(key => !this.requested.has(key));
    if (!isUrgent && !hasNews && (keys.length || !this.requested.size)) return;
    this.urgentKey = isUrgent ? this.key : null;
    const fresh = keys.filter(key => !this.requested.has(key));
    this.requested = new Set(keys);
    this.request({ keys, fresh, needed: isWaiting ? ["first", this.key] : [] });
  }
}
