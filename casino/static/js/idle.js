// Tells the server that someone is typing, and leaves the page once the screen has been signed out.
// A half-typed form goes to the server first, to wait for its owner.
(() => {
  const TELL_EVERY_MS = 30000;
  const ASK_AGAIN_MS = 5000;
  const { activity, signIn, secondsLeft } = document.body.dataset;
  let lapsesAt = secondsLeft ? Date.now() + secondsLeft * 1000 : Infinity;
  let toldAt = Date.now();
  let askedAt = 0;
  let touched = false;
  let used = false;
  let leaving = false;
  let unsent = document.querySelector("form[data-answered]");

  const parked = document.getElementById("parked");
  if (parked) {
    const { action, typed } = JSON.parse(parked.textContent);
    const sentTo = (form) => new URL(form.getAttribute("action") ?? "", location.href).href.split("#")[0];
    unsent = [...document.forms].find((form) => window.hasKey(form) && sentTo(form) === location.origin + action);
    // Hidden inputs too: the key, and what the figures were when these were typed over them.
    if (unsent) window.fillIn(unsent, typed);
  }

  window.signedOut = async () => {
    if (leaving || window.isSending()) return;
    leaving = true;
    let next = location.pathname + location.search;
    if (unsent?.isConnected && window.hasKey(unsent)) {
      const body = new URLSearchParams([...new FormData(unsent)].filter(([name, value]) => typeof value === "string" && !name.endsWith(":pin")));
      const options = { method: "POST", body, headers: { "X-Unsent": "1", "X-Sending": "1" }, signal: AbortSignal.timeout?.(20000) };
      const response = await fetch(unsent.getAttribute("action") ?? "", options).catch(() => null);
      // Until the server has the form, this page is the only place where it is.
      if (!response || response.status >= 429) return void (leaving = false);
      next = new URL(response.headers.get("Location") ?? "", location.href).searchParams.get("next") ?? next;
    }
    location.replace(`${signIn}?${new URLSearchParams({ next })}`);
  };
  addEventListener("beforeunload", (event) => { if (leaving) event.stopImmediatePropagation(); });
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (event.detail.xhr.status !== 401) return;
    event.preventDefault();
    window.signedOut();
  });

  async function ask(isActivity) {
    askedAt = Date.now();
    if (isActivity) [toldAt, touched] = [askedAt, false];
    const response = await fetch(activity, { headers: isActivity ? {} : { "HX-Request": "true" }, redirect: "manual" }).catch(() => null);
    if (response?.ok) lapsesAt = Date.now() + ((await response.json()).seconds_left ?? Infinity) * 1000;
    else if (response?.status === 401 || response?.type === "opaqueredirect") window.signedOut();
    else touched ||= isActivity;
  }

  for (const name of ["pointerdown", "keydown", "input", "wheel"]) {
    document.addEventListener(name, (event) => { if (event.isTrusted) used = touched = true; }, { capture: true, passive: true });
  }
  document.addEventListener("input", (event) => { if (used) unsent = event.target.closest("form") ?? unsent; });

  // By the clock, because a sleeping tablet's timers stand still.
  if (secondsLeft) {
    setInterval(() => {
      const now = Date.now();
      if (touched && now - toldAt >= TELL_EVERY_MS) ask(true);
      else if (now >= lapsesAt && now - askedAt >= ASK_AGAIN_MS) ask(touched);
    }, 1000);
  }
})();
