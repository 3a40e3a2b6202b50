// The tracker opens at its latest hour, beside the boxes, and at the first box that was refused.
document.querySelectorAll("[data-latest-hour]").forEach((grid) => {
  const rows = [...grid.querySelector("table").rows];

  // Half under a pinned column, −1,175 would read as 175.
  function hideWhatIsCut() {
    const heads = [...rows[0].cells];
    const from = heads[0].getBoundingClientRect().right;
    const to = grid.querySelector("th.reading")?.getBoundingClientRect().left ?? grid.getBoundingClientRect().right;
    const boxes = heads.map((head) => head.getBoundingClientRect());
    const isCut = boxes.map((box, n) => heads[n].matches(".num") && (box.left < from - 6 || box.right > to + 6));
    const isNarrow = boxes.some((box, n) => isCut[n] && box.width > (to - from) / 2);
    for (const row of rows) [...row.cells].forEach((cell, n) => cell.classList.toggle("cut", isCut[n] && !isNarrow));
  }

  grid.addEventListener("scroll", hideWhatIsCut, { passive: true });
  addEventListener("resize", hideWhatIsCut);
  grid.scrollLeft = grid.scrollWidth;
  hideWhatIsCut();
});
document.querySelector("[data-latest-hour] [aria-invalid=true]")?.focus();
