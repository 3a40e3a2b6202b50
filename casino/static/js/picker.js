// Looks players up as their name is typed, opens the boxes for a new one, and warns of a bar.
(() => {
  const PAUSE_MS = 150;

  for (const picker of document.querySelectorAll("[data-picker]:not([data-ready])")) {
    picker.dataset.ready = "";
    const part = (name) => picker.querySelector(`[data-${name}]`);
    const chosen = () => picker.querySelector("[type=radio]:checked");
    const find = part("look-up");
    let asked = find.value;
    let timer;

    function show() {
      if (part("newcomer")) part("newcomer").hidden = !part("new").checked;
      part("warning").textContent = chosen()?.dataset.warns ?? "";
      part("warning").hidden = !chosen()?.dataset.warns;
    }

    async function look() {
      const text = (asked = find.value);
      const answer = await fetch(`${picker.dataset.picker}&q=${encodeURIComponent(text)}`).catch(() => null);
      const html = answer?.ok && !answer.redirected ? await answer.text() : "";
      // A slow answer must not undo a later search, or a tap made since.
      if (text !== find.value || part("matches").contains(chosen())) return;
      part("matches").innerHTML = html;
      show();
    }

    // Whoever was tapped before is not who is being looked for now.
    find.addEventListener("input", () => {
      if (chosen()) chosen().checked = false;
    });
    // A card reader ends with Enter, which must not send a form that has no amount yet.
    find.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      const found = part("matches").querySelectorAll("input");
      if (found.length === 1 && asked === find.value) found[0].click();
    });
    picker.querySelector("[type=radio][value='']")?.addEventListener("click", () => {
      find.value = asked = "";
      part("matches").replaceChildren();
    });
    part("new")?.addEventListener("click", () => {
      const [name, card, description] = part("newcomer").querySelectorAll("input");
      const box = /^\S*\d{3}[\d\s]*$/.test(find.value) ? card : name;
      if (!(name.value || card.value || description.value)) box.value = find.value.slice(0, box.maxLength);
      show();
      box.focus();
    });

    function changed() {
      show();
      clearTimeout(timer);
      if (find.value !== asked) timer = setTimeout(look, PAUSE_MS);
    }
    picker.form.addEventListener("input", changed);
    changed();
  }
})();
