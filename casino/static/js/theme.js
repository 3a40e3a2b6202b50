// Loaded before the page is drawn, so that a dim room never gets a white flash.
(() => {
  const KEY = "pitbook.theme";
  const root = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

  root.classList.add("scripted");
  try {
    if (localStorage.getItem(KEY)) root.dataset.theme = localStorage.getItem(KEY);
  } catch {
    // Storage is switched off: the system's choice stands.
  }

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    const wanted = (root.dataset.theme || system()) === "dark" ? "light" : "dark";
    // Switching back to what the system says means following the system again.
    if (wanted === system()) {
      delete root.dataset.theme;
      localStorage.removeItem(KEY);
    } else {
      root.dataset.theme = wanted;
      localStorage.setItem(KEY, wanted);
    }
  });
})();
