// A live page must not change under a finger: it tries again at its next refresh.
// htmx hands the focus back by id, so every control in #live has one.
(() => {
  const TAP_MS = 1200;
  let touched = -TAP_MS;

  document.addEventListener("pointerdown", () => { touched = performance.now(); });

  document.addEventListener("htmx:beforeSwap", (event) => {
    if (event.detail.target.id !== "live") return;
    if (performance.now() - touched < TAP_MS) event.detail.shouldSwap = false;
  });
})();
