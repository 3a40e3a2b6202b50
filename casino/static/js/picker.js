// Looks players up as their name is typed, opens the boxes for a new one, and warns of a bar.
(() => {
  const PAUSE_MS = 150;

  async function fetched(address, text) {
    const answer = await fetch(`${address}&q=${encodeURIComponent(text)}`).catch(() => null);
    return answer?.ok && !answer.redirected ? answer.text() : "";
  }

  // Offers like names while a new one is typed.
  for (const list of document.querySelectorAll("[data-alike]:not([data-ready])")) {
    list.dataset.ready = "";
    const form = list.closest("form");
    const boxes = list.dataset.typedIn.split(" ").map((name) => form.elements[name]);
    const typed = () => boxes.map((box) => box.value.trim()).find(Boolean) ?? "";
    let asked = typed();
    let timer;

    async function look() {
      const text = (asked = typed());
      const html = await fetched(list.dataset.alike, text);
      if (text === typed() && !list.querySelector(":checked")) list.innerHTML = html;
    }

    for (const event of ["input", "focusin"]) {
      form.addEventListener(event, () => {
        clearTimeout(timer);
        if (typed() !== asked) timer = setTimeout(look, PAUSE_MS);
      });
    }
  }

  for (const picker of document.querySelectorAll("[data-picker]:not([data-ready])")) {
    picker.dataset.ready = "";
    const part = (name) => picker.querySelector(`[data-${name}]`);
    const chosen = () => picker.querySelector("[type=radio]:checked");
    const find = part("look-up");
    let asked = find.value;
    let timer;

    function show() {
      const newcomer = part("newcomer");
      if (newcomer) newcomer.hidden = !part("new").checked && !newcomer.contains(chosen());
      part("warning").textContent = chosen()?.dataset.warns ?? "";
      part("warning").hidden = !chosen()?.dataset.warns;
    }

    async function look() {
      const text = (asked = find.value);
      const html = await fetched(picker.dataset.picker, text);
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
      const [name, card, description] = part("newcomer").querySelectorAll("input:not([type])");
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
