// A live page must not change under a finger: it tries again at its next refresh.
// htmx hands the focus back by id, so every control in #live has one.
(() => {
  const TAP_MS = 1200;
  let touched = -TAP_MS;
  let unfolded = [];

  document.addEventListener("pointerdown", () => { touched = performance.now(); });

  document.addEventListener("htmx:beforeSwap", (event) => {
    if (event.detail.target.id !== "live") return;
    if (performance.now() - touched < TAP_MS || !event.detail.target.isConnected) event.detail.shouldSwap = false;
    unfolded = [...document.querySelectorAll("#live details[open]")].map((fold) => fold.id);
  });
  document.addEventListener("htmx:afterSwap", () => {
    for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  });
})();
