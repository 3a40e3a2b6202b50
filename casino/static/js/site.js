// What every page has: Back and Print buttons, filters that apply themselves, word of a lost connection,
// and the filling in and clearing away of half-entered forms.
(() => {
  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-back]")) history.length > 1 ? history.back() : location.assign("/");
    if (event.target.closest("[data-print]")) print();
  });

  // From the home screen there is no Back button, so a PDF opens beside the app.
  if (matchMedia("(display-mode: standalone)").matches) {
    document.addEventListener("click", (event) => {
      const link = event.target.closest("a[href]");
      if (/\bpdf\/?$|\/(file|blank-forms\/[^/]+)\/$/.test(link?.pathname ?? "")) link.target = "_blank";
    });
  }
  document.addEventListener("change", (event) => {
    event.target.closest("form[data-submit-on-change]")?.requestSubmit();
  });

  document.addEventListener("htmx:afterRequest", (event) => {
    const { status } = event.detail.xhr;
    document.querySelector("[data-offline]").hidden = status > 0 && status < 500;
  });

  // Text without case or accents, as the server's `folded` gives it.
  const PLAIN_LETTERS = { đ: "d", ð: "d", ħ: "h", ı: "i", ł: "l", ø: "o", ŧ: "t", æ: "ae", œ: "oe", ß: "ss", ς: "σ" };
  window.folded = (text) =>
    text.normalize("NFKD").replace(/\p{Mn}/gu, "").toLowerCase().replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);

  // Puts texts into a form's inputs, by name.
  window.fillIn = (form, typed) => {
    for (const [name, texts] of Object.entries(typed)) {
      [...form.elements].filter((input) => input.name === name).forEach((input, position) => {
        const ticks = input.matches("[type=checkbox], [type=radio]");
        const [property, wanted] = ticks ? ["checked", texts.includes(input.value)] : ["value", texts[position] ?? ""];
        if (wanted && input[property] !== wanted) input.closest("details")?.setAttribute("open", "");
        input[property] = wanted;
      });
    }
    form.dispatchEvent(new Event("input", { bubbles: true }));
  };

  // What a form holds, less its files and anything that could be a PIN or a password.
  window.withoutPins = (form) => {
    const secret = new Set([...form.querySelectorAll("[type=password]")].map((input) => input.name));
    return new URLSearchParams([...new FormData(form)].filter(([name, value]) => typeof value === "string" && !secret.has(name)));
  };

  // Whether what is typed may be kept for whoever is signed in: it is no secret, and nobody else is to sign it.
  window.isOwners = (form) => {
    const tapped = [...form.querySelectorAll("[data-signer] :checked")].map((input) => input.value);
    const isSigned = Boolean(form.querySelector("[data-signer] [type=radio]"));
    const isOwnName = tapped.length > 0 && tapped.every((number) => number === document.body.dataset.staff);
    return !form.hasAttribute("data-blind") && (!isSigned || isOwnName);
  };

  const KEPT_FOR_MS = 8 * 3600 * 1000;

  // The forms that remember.js has kept, less those that have been recorded since or have gone stale.
  // One with no owner may be anybody's, and a secret.
  window.keptForms = () => {
    const recorded = document.cookie.match(/(?:^|; )pitbook_sent=([\w-]+)/)?.[1];
    const forms = new Map();
    try {
      for (const name of Object.keys(localStorage).filter((each) => each.startsWith("pitbook.form."))) {
        const kept = JSON.parse(localStorage.getItem(name));
        if (!kept.owner || !kept.states || kept.key === recorded || Date.now() - kept.at > KEPT_FOR_MS) localStorage.removeItem(name);
        else forms.set(name, kept);
      }
    } catch {
      // Storage is switched off, so nothing was kept.
    }
    return forms;
  };
  window.keptForms();
})();
