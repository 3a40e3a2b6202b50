// Keeps a half-entered form in this browser until it is recorded. Never a secret, somebody else's form or a PIN.
// It is kept with its submission key, so that sending it again cannot record it twice,
// and with the state that it was typed for, so that it is refused if that has moved.
(() => {
  const form = document.querySelector("form[data-remember]");
  if (!form) return;
  const name = `pitbook.form.${form.dataset.remember}`;
  const key = form.elements._key;
  // A round has one for each table.
  const states = () => Object.fromEntries([...form.querySelectorAll("[name$=_state]")].map((input) => [input.name, [input.value]]));

  function typed() {
    const found = {};
    for (const input of form.querySelectorAll(":is(input, select, textarea)[name]")) {
      if (["hidden", "password"].includes(input.type)) continue;
      found[input.name] ??= [];
      if (input.checked || !["checkbox", "radio"].includes(input.type)) found[input.name].push(input.value);
    }
    return found;
  }

  function save(sent) {
    try {
      const kept = { owner: document.body.dataset.owner, key: key.value, states: states(), at: Date.now(), sent, typed: typed() };
      if (window.isOwners(form)) localStorage.setItem(name, JSON.stringify(kept));
      else localStorage.removeItem(name);
    } catch {
      // Storage is full or switched off. The form itself still works.
    }
  }

  function restore(kept) {
    key.value = kept.key;
    window.fillIn(form, { ...kept.typed, ...kept.states });
    const notice = document.querySelector("[data-restored]");
    notice.firstElementChild.textContent = kept.sent
      ? "This form was sent, but no answer came. Send it again: it cannot be recorded twice."
      : "This is what was typed here earlier. It has not been sent.";
    notice.hidden = false;
  }

  const kept = window.keptForms().get(name);
  if (form.hasAttribute("data-answered")) save(false);
  else if (kept && !window.outbox.holds(kept.key)) restore(kept);

  form.addEventListener("input", () => save(window.keptForms().get(name)?.sent ?? false));
  form.addEventListener("submit", (event) => {
    const proposed = event.submitter?.name === "_proposal" && !form.hasAttribute("aria-busy");
    if (proposed) window.fillIn(form, JSON.parse(event.submitter.value));
    save(true);
  });
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-forget]")) return;
    if (window.keptForms().has(name)) localStorage.removeItem(name);
    if (event.target.closest("[data-afresh]")) location.replace(location.href.split("#")[0]);
  });
})();
