// The PIN keypad, which also takes the keyboard.
(() => {
  // A PIN that was typed and left must not wait for the next person to press OK.
  const FORGET_AFTER_MS = 60000;
  let forgetting;

  const pins = () => [...document.querySelectorAll("[data-pin]")];

  function prepare() {
    // The keypad is on the page, so the tablet's own would only cover it.
    for (const pin of pins()) pin.inputMode = "none";
  }

  function typed(pin) {
    pin.removeAttribute("aria-invalid");
    clearTimeout(forgetting);
    forgetting = setTimeout(() => pins().forEach((each) => (each.value = "")), FORGET_AFTER_MS);
  }

  function press(pin, key) {
    pin.value = key === "Escape" ? "" : key === "Backspace" ? pin.value.slice(0, -1) : pin.value + key;
    pin.focus({ preventScroll: true });
    typed(pin);
  }

  const pinBeside = (element) => element.closest("[data-signer]")?.querySelector("[data-pin]");

  document.addEventListener("click", (event) => {
    const key = event.target.closest("[data-key]");
    if (key) press(pinBeside(key), key.dataset.key);
  });

  document.addEventListener("keydown", (event) => {
    const writing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    if (writing || event.ctrlKey || event.metaKey || event.altKey || !/^[0-9]$/.test(event.key)) return;
    const pin = pinBeside(event.target) ?? document.querySelector("#pad [data-pin]");
    if (!pin) return;
    event.preventDefault();
    press(pin, event.key);
  });

  document.addEventListener("input", (event) => {
    const input = event.target;
    if (input.matches("[data-pin]")) typed(input);
    if (!input.matches("[data-find]")) return;
    for (const name of input.parentElement.querySelectorAll("label")) {
      name.hidden = !folded(name.textContent).includes(folded(input.value.trim()));
    }
  });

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
  prepare();
})();
