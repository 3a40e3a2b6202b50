// Works out pieces and value while a colour's form is filled in. The server works them out again.
(() => {
  const STACK = 20n;
  const changed = (input) => input.dispatchEvent(new Event("input", { bubbles: true }));

  for (const counter of document.querySelectorAll(".colour-counter")) {
    const button = counter.querySelector("[data-rest-at-par]");
    const blank = () => [...counter.querySelectorAll("[data-par]")].filter((box) => !box.value.trim());
    const offer = () => { button.hidden = !blank().length; };
    button.addEventListener("click", () => {
      for (const box of blank()) box.value = box.dataset.par;
      changed(counter);
    });
    counter.form.addEventListener("input", offer);
    offer();
  }

  const form = document.querySelector("form[data-colour]");
  if (!form) return;
  const { colour: job, separator, mark } = form.dataset;
  const [minimum, proveFrom, held, was, redeemsAt] = ["minimum", "proveFrom", "held", "was", "redeemsAt"].map(
    (name) => BigInt(form.dataset[name]),
  );
  const decimals = Number(form.dataset.decimals);

  const show = (minor) => money.show(minor, form.dataset, { trim: true });
  // Null for anything that is not plainly one amount: the server then has the last word.
  const amountIn = (input) => {
    const [whole, fraction = "", ...rest] = input.value.trim().split(mark);
    const groups = whole.replaceAll(separator, " ").split(" ");
    const grouped = groups.every((group, n) => (n ? /^\d{3}$/ : /^\d+$/).test(group));
    if (!grouped || rest.length || !/^\d*$/.test(fraction) || fraction.length > decimals) return null;
    return BigInt(groups.join("") + fraction.padEnd(decimals, "0"));
  };
  const countIn = (input) => (/^\d{1,4}$/.test(input?.value.trim() ?? "") ? BigInt(input.value) : null);
  const value = () => BigInt(form.querySelector("[name=value]:checked")?.dataset.minor ?? was);
  const soMany = (pieces) => (pieces === 1n ? "1 piece" : `${pieces} pieces`);

  const cutOut = (amount, most) => {
    const pieces = amount / value() < most ? amount / value() : most;
    const change = amount - pieces * value();
    return `${soMany(pieces)} at ${show(value())}${change ? `, and ${show(change)} in cash chips` : ""}`;
  };

  const sum = (pieces, short) => {
    if (job === "mark-up") {
      const amount = amountIn(form.elements.amount);
      return amount ? cutOut(amount, held) : `Marking up at ${show(value())}`;
    }
    if (pieces === null) return job === "cash-in" ? "Count the pieces" : `From ${show(was)} to ${show(value())}`;
    if (pieces + short > held) return `The table has only ${held}`;
    if (job === "cash-in") return `${soMany(pieces)} at ${show(was)}: pay ${show(pieces * was)}`;
    return `${show(pieces * was)} buys ${cutOut(pieces * was, held - short)}`;
  };

  const workOut = () => {
    const pieces = countIn(form.elements.pieces);
    const short = countIn(form.elements.short) ?? 0n;
    const asides = [
      short ? `Short ${short}: ${show(short * redeemsAt)} stays owed.` : "",
      job !== "cash-in" && value() > minimum ? "Second marker on the stacks. The pit boss is told." : "",
    ];
    form.querySelector("[data-sum]").textContent = sum(pieces, short);
    form.querySelector("[data-aside]").textContent = asides.join(" ").trim();
    const proof = form.querySelector("[data-proof]");
    if (!proof) return;
    const needed = (job !== "cash-in" && value() >= proveFrom) || (was >= proveFrom && (pieces ?? 0n) >= STACK);
    proof.hidden = !needed;
    form.elements.proved.required = needed;
    form.elements.proved.checked &&= needed;
  };

  form.addEventListener("click", (event) => {
    const button = event.target.closest("[data-add], [data-add-stacks]");
    if (!button) return;
    const input = button.parentElement.querySelector("input");
    const { add, addStacks } = button.dataset;
    input.value = add
      ? (countIn(input) ?? 0n) + BigInt(add)
      : show((amountIn(input) ?? 0n) + BigInt(addStacks) * STACK * value());
    changed(input);
  });
  form.addEventListener("input", workOut);
  workOut();
})();
