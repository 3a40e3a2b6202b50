// The payout check for blackjack and Pontoon. The cards live in their text fields, as a log writes them; taps write to them.
(() => {
  const TEXTS = ["stake", "cards", "dealer_cards", "insurance", "sevens"].filter((name) => document.getElementById(name));
  const TOGGLES = { double: "doubled", decline: "declined", surrender: "surrendered" };
  let active = 0;
  let previous = "";

  const toggle = (flag) => () => edit((hand) => (hand[flag] = !hand[flag]));
  const check = window.payoutCheck({
    state: () => ({ active, previous, even: evenMoney.checked, texts: TEXTS.map((name) => field[name].value) }),
    restore(state) {
      ({ active, previous, even: evenMoney.checked } = state);
      TEXTS.forEach((name, place) => (field[name].value = state.texts[place] ?? ""));
    },
    clear() {
      this.restore({ active: 0, previous: field.stake.value || previous, even: false, texts: TEXTS.map(() => "") });
    },
    actions: {
      ...Object.fromEntries(Object.entries(TOGGLES).map(([action, flag]) => [action, toggle(flag)])),
      split: () => edit((hand, all) => all.splice(active + 1, 0, { cards: hand.cards.splice(1) })),
      insure: () => (field.insurance.value = field.insurance.value ? "" : check.written(Math.floor(check.amountIn(field.stake) / 2))),
      repeat: () => (field.stake.value = previous),
    },
    fields: () => [],
    ready: () => field.stake.value.trim() && field.cards.value.trim() && field.dealer_cards.value.trim(),
    draw,
  });
  const field = check.form.elements;
  const evenMoney = field.even_money ?? {};
  const button = (action) => check.form.querySelector(`[data-do="${action}"]`);
  const cardsIn = (text) => text.replace(/surrender(ed)?|[()*]/gi, " ").split(/[\s,]+/).filter(Boolean);

  function hands() {
    return field.cards.value.split("|").map((text) => ({
      cards: cardsIn(text),
      doubled: text.includes("*"),
      declined: text.includes("("),
      surrendered: /surrender/i.test(text),
    }));
  }

  function written({ cards, doubled, declined, surrendered }) {
    const text = cards.join(" ") + (doubled ? "*" : "") + (surrendered ? " surrender" : "");
    return declined ? `(${text})` : text;
  }

  function edit(work) {
    const all = hands();
    work(all[active], all);
    field.cards.value = all.map(written).join(" | ");
  }

  function deal(rank) {
    edit((hand, all) => {
      hand.cards.push(rank);
      if (hand.doubled && hand.cards.length > 2 && active + 1 < all.length) active += 1;
    });
  }

  const faces = (cards) => cards.map(check.face);

  function drawn(hand, place) {
    const flags = Object.values(TOGGLES).filter((flag) => hand[flag]);
    const onclick = () => {
      active = place;
      draw();
      document.getElementById("hands").children[place].focus();
    };
    const made = check.element("button", { type: "button", className: `hand ${flags.join(" ")}`, onclick }, ...faces(hand.cards));
    made.append(check.element("small", {}, flags.join(", ")));
    made.setAttribute("aria-label", `Hand ${place + 1}: ${[...hand.cards, ...flags].join(" ")}`);
    made.setAttribute("aria-pressed", place === active);
    return made;
  }

  function draw() {
    const all = hands();
    active = Math.min(active, all.length - 1);
    document.getElementById("hands").replaceChildren(...all.map(drawn));
    document.getElementById("dealer-hand").replaceChildren(...faces(cardsIn(field.dealer_cards.value)));
    for (const [action, flag] of Object.entries(TOGGLES)) button(action)?.setAttribute("aria-pressed", all[active][flag]);
    button("split").disabled = all[active].cards.length !== 2;
    button("decline").disabled = all.length < 2;
    button("repeat").disabled = !previous;
  }

  check.form.addEventListener("click", (event) => {
    const { chip, player, dealer } = event.target.closest("button")?.dataset ?? {};
    if (chip) check.change(() => (field.stake.value = check.written(check.amountIn(field.stake) + Number(chip))));
    if (player) check.change(() => deal(player));
    if (dealer) check.change(() => (field.dealer_cards.value = `${field.dealer_cards.value} ${dealer}`.trim()));
  });
  check.start();
})();
