// The tracker opens at its latest hour, beside the boxes, and at the first box that was refused.
(() => {
  const grid = document.querySelector("[data-latest-hour]");
  if (grid) grid.scrollLeft = grid.scrollWidth;
  document.querySelector("[aria-invalid=true]")?.focus();
})();
