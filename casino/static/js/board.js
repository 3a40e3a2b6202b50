// A live page must not change under a finger: it tries again at its next refresh.
// htmx hands the focus back by id, so every control in #live has one.
(() => {
  const TAP_MS = 1200;
  let touched = -TAP_MS;
  let leaving = false;

  document.addEventListener("pointerdown", () => { touched = performance.now(); });
  addEventListener("beforeunload", () => { leaving = true; setTimeout(() => { leaving = false; }, 10 * TAP_MS); });

  document.addEventListener("htmx:beforeSwap", (event) => {
    if (event.detail.target.id !== "live") return;
    if (leaving || performance.now() - touched < TAP_MS) event.detail.shouldSwap = false;
  });
})();
