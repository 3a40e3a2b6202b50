// The PIN keypad, which also takes the keyboard, and a badge from a scanner that types.
(() => {
  // A PIN that was typed and left must not wait for the next person to press OK.
  const FORGET_AFTER_MS = 60000;
  // A scanner's keys come quicker than any finger's, and end with Enter.
  const SCANNER_GAP_MS = 50;
  const TYPING_GAP_MS = 1000;
  let forgetting;
  let sending;
  let sentPin;
  let burst = { text: "", at: -Infinity };
  const pins = () => [...document.querySelectorAll("[data-pin]")];
  const signerAround = (element) => element.closest("[data-signer]");

  function prepare() {
    // The keypad is on the page, so the tablet's own would only cover it.
    for (const pin of pins()) pin.inputMode = "none";
  }

  function sendIfWhole(pin) {
    const signer = signerAround(pin);
    const { sentAt } = (signer.querySelector(".names :checked") ?? signer).dataset;
    const isWhole = pin.value.length === Number(sentAt) && /^[0-9]+$/.test(pin.value);
    if (!isWhole || !pin.hasAttribute("data-sends")) return;
    pin.form.requestSubmit();
    sentPin = pin;
  }

  function typed(pin, byKeyboard) {
    pin.removeAttribute("aria-invalid");
    sentPin = null;
    clearTimeout(forgetting);
    forgetting = setTimeout(() => pins().forEach((each) => (each.value = "")), FORGET_AFTER_MS);
    // Keys may yet turn out to be a badge.
    clearTimeout(sending);
    if (byKeyboard) sending = setTimeout(() => sendIfWhole(pin), 3 * SCANNER_GAP_MS);
    else sendIfWhole(pin);
  }

  function press(pin, key, byKeyboard) {
    pin.value = key === "Escape" ? "" : key === "Backspace" ? pin.value.slice(0, -1) : pin.value + key;
    pin.focus({ preventScroll: true });
    typed(pin, byKeyboard);
  }

  function write(field, text) {
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // A quick typist's last key and Enter can come as close together as a scanner's.
  const isScan = ({ text, field, was, goesOn }) => !goesOn && (text.length > 1 || was === undefined || field.matches("[data-pin]"));

  // To this person's own tables. Someone who has none is never left with another's.
  function moveTicks(name) {
    const theirs = name.dataset.tables?.split(" ");
    for (const tick of name.form.querySelectorAll("[name=table]")) {
      tick.checked = theirs ? theirs.includes(tick.value) : tick.checked && !tick.hasAttribute("data-taken");
    }
    if (name.form.elements.ticked_for) name.form.elements.ticked_for.value = "";
  }

  // A badge picks the name, and never replaces the PIN. False if these keys were no badge.
  function takeBadge({ text, field, was }) {
    const same = (number) => number.toLowerCase() === text.toLowerCase();
    const signers = [...document.querySelectorAll("[data-signer]:has(.names input)")];
    const numbers = signers[0]?.dataset.staffNumbers;
    const offered = signers.map((signer) => [...signer.querySelectorAll(".names input")].find((name) => same(name.value)));
    const name = offered.find((each) => each && signerAround(each) === signerAround(field)) ?? offered.find(Boolean);
    if (field.matches("[data-look-up]") || !(name || JSON.parse(numbers ?? "[]").some(same))) return false;
    if (was !== undefined) write(field, was);
    const signer = name ? signerAround(name) : signers[0];
    const pin = signer.querySelector("[data-pin]");
    pin.value = "";
    signer.querySelector("[data-badge]").textContent = name ? "" : `Badge ${text} is not of someone who can sign here.`;
    name?.closest("details")?.setAttribute("open", "");
    name?.click();
    pin.focus();
    return true;
  }

  document.addEventListener("keydown", (event) => {
    const pause = event.timeStamp - burst.at;
    if (event.key === "Enter") {
      clearTimeout(sending);
      const isScanned = pause < SCANNER_GAP_MS && !burst.isOver && isScan(burst);
      burst.isOver = true;
      if (!isScanned) return;
      // A number takes the place of the one that was proposed.
      if (burst.field.matches("[data-scanned]")) return write(burst.field, burst.text);
      if (!takeBadge(burst)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.key?.length === 1 && !event.repeat) {
      clearTimeout(sending);
      const field = event.target;
      const was = field.matches("textarea, input:not([type=radio], [type=checkbox])") ? field.value : undefined;
      const goesOn = field === burst.field && pause < TYPING_GAP_MS;
      if (pause >= SCANNER_GAP_MS || burst.isOver) burst = { text: "", field, was, goesOn: goesOn && !burst.isOver };
      Object.assign(burst, { text: burst.text + event.key, at: event.timeStamp });
    }
  }, true);

  document.addEventListener("click", (event) => {
    const key = event.target.closest("[data-key]");
    if (key) press(signerAround(key).querySelector("[data-pin]"), key.dataset.key, false);
  });

  document.addEventListener("keydown", (event) => {
    const writing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    if (writing || event.ctrlKey || event.metaKey || event.altKey || !/^[0-9]$/.test(event.key)) return;
    const pin = (signerAround(event.target) ?? document.getElementById("pad"))?.querySelector("[data-pin]");
    if (!pin) return;
    event.preventDefault();
    press(pin, event.key, true);
  });

  document.addEventListener("input", (event) => {
    const input = event.target;
    if (input.matches("[data-pin]")) typed(input, true);
    if (input.matches("#pad [name=signer]")) moveTicks(input);
    if (input.matches("#pad :is([name=signer], [type=checkbox])")) input.form.dispatchEvent(new Event("pitbook:ticked"));
    if (!input.matches("[data-find]")) return;
    for (const name of input.parentElement.querySelectorAll("label")) {
      name.hidden = !folded(name.textContent).includes(folded(input.value.trim()));
    }
  });

  // OK may be tapped from habit, after a PIN that was sent on its last digit.
  document.addEventListener("submit", (event) => {
    const pin = event.target.querySelector("[data-sends]");
    if (!pin || (pin !== sentPin && pin.value)) return;
    event.preventDefault();
    pin.focus();
  });
  addEventListener("submit", () => clearTimeout(sending));

  // A signature from another screen shows at once, but the keypad stays as it is while a PIN is being given.
  document.addEventListener("htmx:beforeSwap", (event) => {
    if (event.detail.target.id !== "signing" || !event.detail.shouldSwap) return;
    if (!pins().some((pin) => pin.value)) return;
    event.detail.shouldSwap = false;
    const fresh = new DOMParser().parseFromString(event.detail.serverResponse, "text/html");
    const sheets = fresh.getElementById("sheets");
    if (sheets) document.getElementById("sheets").replaceWith(sheets);
  });

  document.addEventListener("htmx:afterSwap", prepare);
  document.addEventListener("pitbook:redrawn", prepare);
  prepare();
})();
