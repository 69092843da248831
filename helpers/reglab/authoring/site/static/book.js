// What style sheets cannot do for the book's pages.

// Whatever is too wide for its place scrolls by itself, and must then be within reach of the keyboard.
const scrollers = new ResizeObserver(entries => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
document.fonts.ready.then(() => {
  const mayScroll = "pre, .output, .table-wrapper, div.math, .formula, .reglab-card div";
  document.querySelectorAll(mayScroll).forEach(element => scrollers.observe(element));
});

// Furo's layout leaves these parts of a page unnamed, or outside any landmark.
const landmarks = [
  [".sidebar-drawer", "region", "Site contents"],
  [".toc-drawer", "region", "On this page"],
  [".content-icon-container", "region", "Display"],
];
for (const [selector, role, ariaLabel] of landmarks) Object.assign(document.querySelector(selector), { role, ariaLabel });
document.querySelectorAll(".caption[role=heading]").forEach(caption => (caption.ariaLevel = 2));
