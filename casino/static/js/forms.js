// Sending a form once, filling in a proposal, and keeping a sent PIN or a blind count out of the history.
(() => {
  const RETRY_AFTER_MS = 8000;

  // The answer to a POST would send it again on Reload or Back, PIN and figures included.
  if (document.querySelector("[data-answered]")) history.replaceState(null, "", location.href);

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches("[data-once]")) return;
    const offline = !navigator.onLine && !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    if (offline) document.querySelector("[data-offline]").hidden = false;
    if (offline || form.hasAttribute("aria-busy")) return event.preventDefault();
    form.setAttribute("aria-busy", "true");
    setTimeout(() => form.removeAttribute("aria-busy"), RETRY_AFTER_MS);
  });

  // Puts texts into a form's inputs, by name.
  window.fillIn = (form, typed) => {
    for (const [name, texts] of Object.entries(typed)) {
      [...form.elements].filter((input) => input.name === name).forEach((input, position) => {
        const ticks = input.matches("[type=checkbox], [type=radio]");
        const [property, wanted] = ticks ? ["checked", texts.includes(input.value)] : ["value", texts[position] ?? ""];
        if (wanted && input[property] !== wanted) input.closest("details")?.setAttribute("open", "");
        input[property] = wanted;
      });
    }
    form.dispatchEvent(new Event("input", { bubbles: true }));
  };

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
    const next = stops.slice(stops.indexOf(input) + 1).find((stop) => stop.offsetParent);
    next?.focus();
    next?.select?.();
  });

  addEventListener("pagehide", () => {
    for (const input of document.querySelectorAll("[data-blind] :is(input:not([type=hidden]), textarea), [data-pin]")) {
      input.value = "";
    }
  });
  addEventListener("pageshow", (event) => {
    if (event.persisted) location.replace(location.href.split("#")[0]);
  });
})();
