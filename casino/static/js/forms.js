// Filling in a proposal, stepping through a count, and keeping a PIN or a secret out of the history.
(() => {
  document.addEventListener("click", (event) => {
    const proposal = event.target.closest("[data-fills-in]");
    if (!proposal) return;
    event.preventDefault();
    window.fillIn(proposal.form, JSON.parse(proposal.value));
  });

  // In a count, Enter goes down the column. It must not send half a count.
  document.addEventListener("keydown", (event) => {
    const input = event.target;
    if (event.key !== "Enter" || !input.matches("[data-step]")) return;
    event.preventDefault();
    const column = ["[data-stacks]", "[data-odd]"].find((kind) => input.matches(kind)) ?? "[data-step]";
    const stops = [...input.form.querySelectorAll(`${column}, [data-pin], .button.primary`)];
    const later = stops.slice(stops.indexOf(input) + 1).filter((stop) => !stop.matches("[data-spare]"));
    const next = later.find((stop) => stop.checkVisibility?.() ?? stop.offsetParent);
    next?.focus();
    next?.select?.();
  });

  // A scanner's first number needs somewhere to go.
  const first = document.querySelector(".submission:not([data-answered]) .fields :is(input, select, textarea)");
  if (first?.matches("[data-scanned]") && !first.value && !first.closest("details")) first.focus({ preventScroll: true });

  addEventListener("pagehide", () => {
    for (const input of document.querySelectorAll("[data-blind] :is(input:not([type=hidden]), select, textarea), [data-pin]")) {
      Object.assign(input, { value: "", checked: false });
    }
  });
  addEventListener("pageshow", (event) => {
    if (event.persisted) location.replace(location.href.split("#")[0]);
  });
})();
