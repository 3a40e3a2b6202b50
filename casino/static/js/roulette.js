// The payout check for roulette. The result and the multipliers live in their text fields; taps write to them.
(() => {
  const packed = Object.entries(JSON.parse(document.getElementById("bets").textContent));
  const BETS = Object.fromEntries(packed.map(([bet, text]) => {
    const [placings, covers = placings] = text.split("|").map((part) => part.split(","));
    const pieces = placings.map((each) => each.split("*")).map(([position, count = 1]) => [position, Number(count)]);
    return [bet, { pieces: Object.fromEntries(pieces), covers }];
  }));
  const covers = document.getElementById("covers");
  let bets = [];
  let previous = [];

  const check = window.payoutCheck({
    state: () => ({ bets, previous, result: field.result.value, multipliers: field.multipliers?.value }),
    restore(state) {
      ({ bets, previous } = state);
      write(state);
    },
    clear() {
      if (bets.length) previous = bets;
      bets = [];
      write({ result: "", multipliers: "" });
      enter("bet");
    },
    actions: {
      double: () => (bets = bets.map(({ bet, stake }) => ({ bet, stake: 2 * stake }))),
      repeat: () => previous.forEach(({ bet, stake }) => place(bet, stake)),
    },
    fields: () => bets.flatMap(({ bet, stake }) => [["bet", bet], ["stake", check.written(stake)]]),
    ready: () => bets.length && drawn().length && !isDrawing(),
    unsent: ["chip", "mode", "reach", "times", "typed_bet", "typed_stake"],
    draw,
  });
  const field = check.form.elements;
  const felt = window.felt({ aim, choose });
  const CARDS = Number(felt.element.dataset.cards);
  const HINTS = {
    bet: "Press on a number or a line. Slide to correct it, and lift to place.",
    complete: "Tap the number to complete. Each piece is one chip.",
    multiplier: "Give the multiplier, then tap its number. Tap again to take it off.",
    result: CARDS > 1 ? "Tap the three cards in the order drawn." : "Tap the winning number.",
  };

  const mode = () => field.mode.value;
  const drawn = () => field.result.value.split(/[\s,]+/).filter(Boolean);
  const isDrawing = () => mode() === "result" && drawn().length < CARDS && /^[\d\s]+$/.test(field.result.value);
  const multiplied = () => [...(field.multipliers?.value ?? "").matchAll(/(\d+) ?[x×] ?(\d+)/gi)];
  const pieces = (bet) => Object.values(BETS[bet].pieces).reduce((sum, count) => sum + count);
  const inChips = (bet) => Number(check.form.querySelector("[name=chip]:checked")?.value ?? 0) * pieces(bet);
  const named = (bet) => bet[0].toUpperCase() + bet.slice(1);

  function write(texts) {
    for (const name of ["result", "multipliers"]) if (field[name]) field[name].value = texts[name];
  }

  function enter(wanted) {
    field.mode.value = felt.element.dataset.mode = wanted;
    for (const part of felt.element.querySelectorAll("[data-in]")) part.hidden = !part.dataset.in.includes(wanted);
    covers.textContent = HINTS[wanted];
  }

  function place(bet, stake) {
    const more = (each) => (each.bet === bet ? { bet, stake: each.stake + stake } : each);
    bets = bets.some((each) => each.bet === bet) ? bets.map(more) : [...bets, { bet, stake }];
  }

  function betAt({ dataset: { bet, number } }) {
    if (mode() === "complete") return number && `complete ${number}`;
    if (mode() !== "bet") return undefined;
    const reached = `${bet}+${field.reach?.value}`;
    return reached in BETS ? reached : bet;
  }

  function aim(spot, bet = spot && betAt(spot)) {
    felt.point(spot);
    felt.mark("lit", bet ? BETS[bet].covers : []);
    if (!bet) return;
    const about = pieces(bet) > 1 ? `${named(bet)}, ${pieces(bet)} pieces,` : (spot?.getAttribute("aria-label") ?? named(bet));
    const text = `${about} covers ${BETS[bet].covers.join(", ")}`;
    if (covers.textContent !== text) covers.textContent = text;
  }

  function choose(spot) {
    const [bet, { number }] = [betAt(spot), spot.dataset];
    if (bet ? !inChips(bet) : !number) return;
    check.change(() => {
      if (bet) place(bet, inChips(bet));
      if (mode() === "multiplier") return multiply(number);
      if (mode() === "result") field.result.value = isDrawing() ? `${field.result.value} ${number}` : number;
      if (mode() !== "bet" && !isDrawing()) enter("bet");
    });
  }

  function multiply(number) {
    const wanted = `${number}x${field.times.value.trim()}`;
    const others = multiplied().filter((found) => found[1] !== number).map(([text]) => text);
    const isOn = multiplied().some(([text]) => text === wanted);
    field.multipliers.value = (isOn ? others : [...others, wanted]).join(" ");
  }

  function draw() {
    const cards = drawn();
    const winner = cards.length % 2 && !isDrawing() ? cards[(cards.length - 1) / 2] : undefined;
    const heaps = {};
    for (const { bet, stake } of bets) {
      const piece = Math.floor(stake / pieces(bet));
      for (const [position, count] of Object.entries(BETS[bet].pieces)) heaps[position] = (heaps[position] ?? 0) + piece * count;
    }
    felt.sweep();
    for (const card of cards) felt.outline(card, card === winner ? "dolly" : "drawn");
    for (const [position, stake] of Object.entries(heaps)) {
      felt.chip(position, check.written(stake), winner in BETS && !BETS[position].covers.includes(winner));
    }
    for (const [, number, times] of multiplied()) felt.times(number, times);
    felt.mark("covered", bets.flatMap(({ bet }) => BETS[bet].covers));
    document.getElementById("placed").replaceChildren(...bets.map(listed));
    check.form.querySelector('[data-do="double"]').disabled = !bets.length;
    check.form.querySelector('[data-do="repeat"]').disabled = !previous.length;
  }

  function listed({ bet, stake }) {
    const onclick = () => check.change(() => (bets = bets.filter((each) => each.bet !== bet)));
    const button = check.element("button", { type: "button", className: "button", onclick }, `${named(bet)} `, check.element("b", {}, check.written(stake)));
    button.setAttribute("aria-label", `Take off ${bet} ${check.written(stake)}`);
    return check.element("li", {}, button);
  }

  // Bets typed in quick succession are read in turn, so that none overtakes or repeats another.
  let reading = Promise.resolve();
  function add() {
    const typed = ["typed_bet", "typed_stake"].map((name) => [name, field[name].value]);
    field.typed_bet.value = field.typed_stake.value = "";
    field.typed_bet.focus();
    reading = reading.then(async () => {
      const reply = await check.post("read", typed);
      Object.assign(document.getElementById("typed-problem"), { textContent: reply.problem, hidden: !reply.problem });
      if (reply.problem) return typed.forEach(([name, text]) => (field[name].value ||= text));
      check.change(() => place(reply.bet, reply.stake ?? inChips(reply.bet)));
      aim(null, reply.bet);
    });
  }

  check.form.addEventListener("click", (event) => {
    if (event.target.closest('[data-do="add"]')) add();
    const result = event.target.closest("[data-result]")?.dataset.result;
    if (!result) return;
    check.change(() => {
      field.result.value = result;
      enter("bet");
    });
  });
  check.form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("[data-adds]") && add());
  check.form.addEventListener("change", (event) => event.target.name === "mode" && enter(mode()));
  enter("bet");
  check.start();
})();
