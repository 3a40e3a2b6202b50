// The payout check for the poker games. The cards live in their text fields, as a log writes them; taps write to them.
(() => {
  const TEXTS = ["stake", "action", "cards", "dealer_cards", "insurance"];
  // For each hand: whose it is, and the purchase that adds a sixth card to it.
  const HANDS = { cards: ["Player", "sixth"], dealer_cards: ["Dealer", "dealer card"] };
  const SUITS = { "♣": "c", "♦": "d", "♥": "h", "♠": "s" };
  let chosen = "cards";
  let previous = "";

  const check = window.payoutCheck({
    state: () => ({ chosen, previous, bought: ticks.map((tick) => tick.checked), texts: TEXTS.map((name) => field[name]?.value) }),
    restore(state) {
      ({ chosen, previous } = state);
      ticks.forEach((tick, place) => (tick.checked = state.bought[place]));
      TEXTS.forEach((name, place) => field[name] && (field[name].value = state.texts[place] ?? ""));
    },
    clear() {
      this.restore({ chosen: "cards", previous: field.stake.value || previous, bought: [], texts: ["", "raise"] });
    },
    actions: { repeat: () => (field.stake.value = previous) },
    fields: () => [],
    ready: () => field.stake.value.trim() && (field.action.value === "fold" || Object.keys(HANDS).every(isFull)),
    draw,
  });
  const field = check.form.elements;
  const all = (selector) => [...check.form.querySelectorAll(selector)];
  const ticks = all('[name="bought"]');

  const plain = (text) => text.replace(/^10/, "T").replace(/[♣♦♥♠]/, (symbol) => SUITS[symbol]).replace("\ufe0f", "").toLowerCase();
  const held = (name) => field[name].value.split(/[\s,]+/).filter(Boolean);
  const size = (name) => 5 + ticks.some((tick) => tick.checked && tick.value === HANDS[name][1]);
  const isFull = (name) => held(name).length >= size(name);
  const holder = (card) => Object.keys(HANDS).find((name) => held(name).some((each) => plain(each) === plain(card)));
  // A full hand passes the deal on to the other.
  const dealingTo = () => [chosen, ...Object.keys(HANDS)].find((name) => !isFull(name));

  function tap(card) {
    const name = holder(card);
    chosen = name ?? dealingTo();
    const cards = name ? held(name).filter((each) => plain(each) !== plain(card)) : [...held(chosen), card];
    field[chosen].value = cards.join(" ");
  }

  function draw() {
    const next = dealingTo();
    for (const hand of all("[data-hand]")) {
      const name = hand.dataset.hand;
      const places = Array.from({ length: Math.max(size(name) - held(name).length, 0) }, () => check.element("span", { className: "place" }));
      hand.replaceChildren(...held(name).slice(0, 7).map(check.face), ...places);
      hand.setAttribute("aria-label", `Deal to the ${HANDS[name][0].toLowerCase()}: ${held(name).join(" ")}`);
      hand.setAttribute("aria-pressed", name === next);
      all(`[data-count="${name}"]`)[0].textContent = name === next ? `· card ${held(name).length + 1} of ${size(name)}` : "";
    }
    for (const button of all("[data-card]")) {
      const taken = Boolean(holder(button.dataset.card));
      button.setAttribute("aria-pressed", taken);
      button.disabled = !taken && !next;
    }
    all('[data-do="repeat"]')[0].disabled = !previous;
  }

  check.form.addEventListener("click", (event) => {
    const { chip, card, hand } = event.target.closest("button")?.dataset ?? {};
    if (chip) check.change(() => (field.stake.value = check.written(check.amountIn(field.stake) + Number(chip))));
    if (card) check.change(() => tap(card));
    if (hand) {
      chosen = hand;
      draw();
    }
  });
  check.start();
})();
