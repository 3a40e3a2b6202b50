// What the payout checks of all games share: amounts, undo, surviving a refresh, asking the server, and signing.
// No payout is ever worked out here.
window.payoutCheck = (game) => {
  const form = document.getElementById("check");
  const answer = document.getElementById("answer");
  const save = document.getElementById("save");
  const { mark } = form.dataset;
  const decimals = Number(form.dataset.decimals);
  const TYPING_MS = 200;
  const KEPT = `pitbook.round.${form.dataset.keptAs}`;
  const PAYING = ["recorded", "terms", "colour_value", "colour_available"].filter((name) => form.elements[name]);
  const earlier = [];
  let asked = 0;
  let shown = null;
  let typing;

  const written = (minor) => money.show(minor, form.dataset, { trim: true });

  // Only for adding to a figure that stays in view. The server reads the text for itself.
  function amountIn(input) {
    const [, whole, fraction = ""] = input.value.trim().match(new RegExp(`^(.*?)(?:(?:[${mark}]|[.,](?=\\d\\d?$))(\\d+))?$`));
    return Number(whole.replace(/\D/g, "") + fraction.replace(/\D/g, "").padEnd(decimals, "0").slice(0, decimals));
  }

  async function post(what, more = []) {
    const body = new URLSearchParams([...new FormData(form), ...game.fields(), ...more, ["do", what]]);
    const here = location.pathname + location.search;
    const notTaken = { problem: "The server did not take this. Open the page again, and sign in if it asks." };
    const isJson = (response) => response.headers.get("Content-Type") === "application/json";
    if (what === "save") {
      const sent = await window.deliver(here, body);
      if (sent.problem) return { problem: sent.problem, retry: true };
      return isJson(sent) ? JSON.parse(sent.text) : notTaken;
    }
    try {
      const response = await fetch(here, { method: "POST", body, signal: AbortSignal.timeout?.(15000) });
      return isJson(response) ? await response.json() : notTaken;
    } catch {
      return { problem: "No connection, so there is no answer. Try again when it is back.", retry: true };
    }
  }

  // The round is kept in this tab until it is sent to be saved.
  function keep(wanted = true) {
    const round = { state: game.state(), paying: PAYING.map((name) => form.elements[name].value) };
    try {
      if (wanted) sessionStorage.setItem(KEPT, JSON.stringify(round));
      else sessionStorage.removeItem(KEPT);
    } catch {
      // Storage is full or switched off. The check itself still works.
    }
  }

  // Coming from the table starts a new round. A refresh, Back, or signing in again carries on with the last.
  function start() {
    const cameBy = performance.getEntriesByType("navigation")[0]?.type;
    const isReturn = ["reload", "back_forward"].includes(cameBy) || document.referrer.includes(document.body.dataset.signIn);
    let round;
    try {
      round = isReturn && JSON.parse(sessionStorage.getItem(KEPT));
    } catch {
      // Storage is switched off, so nothing was kept.
    }
    if (round) {
      game.restore(round.state);
      PAYING.forEach((name, place) => (form.elements[name].value = round.paying[place] ?? ""));
      if (form.elements.colour_value?.value) form.elements.colour_value.closest("details").open = true;
    }
    refresh();
  }

  function withdraw() {
    keep();
    clearTimeout(typing);
    shown = null;
    answer.setAttribute("aria-busy", "true");
    for (const input of form.querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
    if (save) {
      save.disabled = true;
      save.hidden = false;
      document.getElementById("saved").hidden = true;
    }
    return ++asked;
  }

  async function ask() {
    const mine = withdraw();
    const reply = game.ready() ? await post("check") : {};
    if (mine !== asked) return;
    answer.removeAttribute("aria-busy");
    if (reply.problem) return refuse(reply);
    answer.innerHTML = reply.html ?? document.getElementById("nothing-yet").innerHTML;
    shown = reply.html ? reply : null;
    if (save) save.disabled = !shown;
  }

  function refuse({ problem, field, retry }) {
    answer.replaceChildren(element("p", { className: "notice bad" }, problem));
    if (retry) answer.append(element("button", { type: "button", className: "button", onclick: ask }, "Try again"));
    form.elements[field]?.setAttribute?.("aria-invalid", "true");
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // A card as it was typed, like "10h" or "K". The server says whether it is one.
  function face(text) {
    const [, rank, letter] = text.match(/^(.*?)([cdhs♣♦♥♠]?)\ufe0f?$/isu);
    const suit = { c: "♣", d: "♦", h: "♥", s: "♠" }[letter.toLowerCase()] ?? letter;
    const made = element("b", { className: /[♦♥]/.test(suit) ? "red" : "" }, rank.slice(0, 3).replace(/^t/i, "10").toUpperCase());
    if (suit) made.append(element("i", {}, `${suit}\ufe0e`));
    return made;
  }

  function refresh() {
    game.draw();
    form.querySelector('[data-do="undo"]').disabled = !earlier.length;
    ask();
  }

  function change(work) {
    earlier.push(JSON.stringify([game.state(), form.elements.recorded.value]));
    work();
    refresh();
  }

  function undo() {
    const [state, recorded] = JSON.parse(earlier.pop());
    game.restore(state);
    form.elements.recorded.value = recorded;
    refresh();
  }

  function clear() {
    game.clear();
    form.elements.recorded.value = "";
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", (event) => {
    const name = event.target.closest("[data-do]")?.dataset.do;
    if (name === "undo") undo();
    else if (name === "clear") change(clear);
    else if (game.actions[name]) change(game.actions[name]);
  });
  form.addEventListener("input", (event) => {
    if (game.unsent?.includes(event.target.name)) return;
    game.draw();
    withdraw();
    typing = setTimeout(ask, TYPING_MS);
  });

  if (save) {
    const dialog = document.getElementById("saving");
    const [signing, pin, problem] = ["form", "[data-pin]", "[role=alert]"].map((part) => dialog.querySelector(part));
    save.addEventListener("click", () => {
      const headlines = [...answer.querySelectorAll("[data-headline]")].map((part) => part.textContent.trim());
      dialog.querySelector("[data-shown]").textContent = headlines.join(" · ");
      problem.hidden = true;
      dialog.showModal();
      pin.focus();
    });
    dialog.querySelector("[data-close]").addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => (pin.value = ""));
    signing.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (signing.hasAttribute("aria-busy")) return;
      signing.setAttribute("aria-busy", "true");
      keep(false);
      // The key came with the answer, so sending this round twice saves it once.
      const reply = await post("save", [...new FormData(signing), ["rules", shown.rules], ["_key", shown.key]]);
      signing.removeAttribute("aria-busy");
      pin.value = "";
      Object.assign(problem, { textContent: reply.problem, hidden: !reply.problem });
      if (reply.field === "rules") dialog.addEventListener("close", ask, { once: true });
      // With no answer it may have been saved, and a refresh must not offer it again under a new key.
      if (reply.problem) return keep(!reply.retry);
      if (reply.go) return location.assign(reply.go);
      dialog.close();
      const saved = document.getElementById("saved");
      Object.assign(saved.querySelector("a"), { href: `${reply.url}?next=${location.pathname}`, textContent: reply.record });
      saved.hidden = false;
      save.hidden = true;
    });
  }

  return { form, change, start, post, written, amountIn, element, face };
};
