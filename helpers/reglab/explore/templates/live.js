// ipywidgets gives sliders and images no accessible names, so add them as the widgets appear and change.
// Also tell the kernel if the screen is a plain one.
(() => {
  const area = document.currentScript?.closest(".jp-OutputArea");
  if (!area || area.reglabNames) return;
  const set = (element, attributes) =>
    Object.entries(attributes).forEach(([name, value]) => element?.setAttribute(name, value));

  const name = () => {
    for (const panel of area.querySelectorAll(".reglab-live")) {
      const caption = panel.querySelector(".reglab-description .widget-html-content");
      set(caption, { "aria-live": "polite", "aria-atomic": "true" });
      set(panel.querySelector("img"), { alt: caption?.textContent ?? "" });
      if (devicePixelRatio <= 1) panel.querySelector(".reglab-plain-screen input:not(:checked)")?.click();
      for (const control of panel.querySelectorAll(".reglab-control")) {
        const label = control.querySelector(".widget-label")?.textContent;
        const readout = control.querySelector(".widget-readout");
        // Otherwise JupyterLab takes the arrow keys to move between cells.
        control.onkeydown = event => {
          if (event.key.startsWith("Arrow")) event.stopPropagation();
          if (event.key === "Escape") control.closest(".jp-Cell")?.focus();
        };
        set(control.querySelector("[role=slider]"), { "aria-label": label, "aria-valuetext": readout?.textContent });
        set(control.querySelector(".widget-radio-box"), { role: "radiogroup", "aria-label": label });
        // Arrow keys move among radio buttons only if they share a name.
        control.reglabGroup ??= "reglab-" + Math.random();
        control.querySelectorAll("[type=radio]").forEach(radio => set(radio, { name: control.reglabGroup }));
        if (readout?.isContentEditable) set(readout, { role: "textbox", "aria-label": label + ", typed" });
      }
    }
  };
  area.reglabNames = new MutationObserver(name);
  // A widget may get its classes only after it has joined the page.
  area.reglabNames.observe(area, { childList: true, subtree: true, attributeFilter: ["class"] });
  name();
})();
