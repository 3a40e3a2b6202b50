// Sends each form that has a submission key, and goes on sending it until the server answers.
// The key makes a repeat safe. Until then the form stays on the screen, and a PIN is in this script's memory alone.
// outbox.js keeps those that can safely be sent after their page has been closed.
(() => {
  const SLOW_MS = 2000;
  const PATIENCE_MS = [10000, 20000, 40000, 120000];
  const PAUSES_MS = [500, 1000, 2000, 4000];
  const PIN_HELD_MS = 5 * 60000;
  const DOUBLE_TAP_MS = 500;
  const LEAVING_MS = 8000;
  const PASSING = [408, 429, 502, 503, 504, 507];
  const NOT_TAKEN = [411, 413, 500];
  const AGAIN = "Send it again: it cannot be recorded twice.";
  // No script before this one sets a timer.
  const FIRST_TIMER = setTimeout(() => {});
  const dialog = document.getElementById("sending");
  const notice = document.getElementById("unsent");
  let line = Promise.resolve();
  let waiting = 0;
  let stopping = new AbortController();
  let wake = () => {};
  let tappedAt = -Infinity;

  const reasonIn = (html) => new DOMParser().parseFromString(html, "text/html").querySelector("main p")?.textContent;

  function show(reason) {
    dialog.querySelector("[data-reason]").textContent = reason;
    if (!dialog.open) dialog.showModal();
  }

  // Null if no whole answer came in time.
  async function attempt(url, body, patience) {
    const ending = new AbortController();
    const end = () => ending.abort();
    const timer = setTimeout(end, patience);
    stopping.signal.addEventListener("abort", end);
    try {
      const options = { method: "POST", body, headers: { "X-Sending": "1" }, redirect: "error", signal: ending.signal };
      const response = await fetch(url, options);
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
      stopping.signal.removeEventListener("abort", end);
    }
  }

  async function persist(url, body) {
    const hasPin = [...body].some(([name, value]) => /(^|:)pin$/.test(name) && value);
    const until = hasPin ? Date.now() + PIN_HELD_MS : Infinity;
    const nth = (list, n) => list[Math.min(n, list.length - 1)];
    for (let tries = 0; !stopping.signal.aborted; tries += 1) {
      if (Date.now() >= until) return { problem: `No answer came in five minutes, so the PIN has been forgotten. ${AGAIN}` };
      const patience = body instanceof FormData ? PATIENCE_MS.at(-1) : nth(PATIENCE_MS, tries);
      const answer = await attempt(url, body, Math.min(patience, until - Date.now()));
      if (NOT_TAKEN.includes(answer?.status)) {
        return { problem: answer.status === 500 ? `The server had a fault. ${AGAIN}` : reasonIn(answer.text) ?? "It is too large to send." };
      }
      if (answer && !PASSING.includes(answer.status)) return answer;
      if (stopping.signal.aborted) break;
      show(answer ? reasonIn(answer.text) ?? "The server is not ready." : "There is no connection to the server.");
      const asked = Math.min(Number(answer?.headers.get("Retry-After")) || 0, 60) * 1000;
      await new Promise((resolve) => {
        wake = resolve;
        setTimeout(resolve, Math.max(asked, nth(PAUSES_MS, tries)));
      });
    }
    return { problem: `Sending was stopped, and the server may or may not have it. ${AGAIN}` };
  }

  // Gives the answer's status, headers and text, or else a `problem`. Forms go one at a time, in order.
  window.deliver = (url, body, isKept = false) => {
    waiting += 1;
    line = line.then(async () => {
      dialog.querySelector("[data-kept]").hidden = !isKept;
      dialog.querySelector("[data-not-kept]").hidden = isKept;
      stopping = new AbortController();
      const slow = setTimeout(() => dialog.open || show("Waiting for the server to answer."), SLOW_MS);
      const answer = await persist(url, body);
      clearTimeout(slow);
      dialog.close();
      waiting -= 1;
      return answer;
    });
    return line;
  };
  window.isSending = () => waiting > 0;
  window.isSignedOut = (answer) => answer.headers?.get("Location")?.startsWith(document.body.dataset.signIn);

  function stop() {
    stopping.abort();
    wake();
  }
  dialog.addEventListener("cancel", stop);
  dialog.querySelector("[data-stop]").addEventListener("click", stop);
  dialog.querySelector("[data-now]").addEventListener("click", () => wake());
  addEventListener("online", () => wake());
  addEventListener("beforeunload", (event) => { if (waiting) event.preventDefault(); });

  function go(address) {
    const to = new URL(address, location.href);
    // An address that differs only after the # would not be fetched.
    if (to.hash && to.href.split("#")[0] === location.href.split("#")[0]) location.reload();
    else location.assign(to);
  }

  // A form that is sent by one tap takes another at once, but not the second half of a double tap.
  function freeSoon(form) {
    form.setAttribute("aria-busy", "true");
    setTimeout(() => form.removeAttribute("aria-busy"), tappedAt + DOUBLE_TAP_MS - performance.now());
  }

  // Swaps in the content of the page as it now is, which spares the browser its scripts and styles.
  function redraw(html) {
    const page = new DOMParser().parseFromString(html, "text/html");
    const [main, fresh] = [document, page].map((each) => each.getElementById("main"));
    if (!fresh?.querySelector("#live, #signing")) return false;
    fresh.querySelector("#outbox").replaceWith(document.getElementById("outbox"));
    const focused = document.activeElement?.id;
    main.replaceChildren(...fresh.childNodes);
    for (const part of page.querySelectorAll("[data-header-part]")) document.getElementById(part.id)?.replaceWith(part);
    htmx.process(main);
    main.querySelectorAll("form[data-one-tap]").forEach(freeSoon);
    document.getElementById(focused)?.focus({ preventScroll: true });
    document.dispatchEvent(new Event("pitbook:redrawn"));
    const pad = document.getElementById("pad");
    if (pad && getComputedStyle(pad).position === "sticky") scrollTo(0, 0);
    else pad?.scrollIntoView({ block: "nearest" });
    return true;
  }

  async function goInPlace(address) {
    const to = new URL(address, location.href);
    const options = { redirect: "error", signal: AbortSignal.timeout?.(PATIENCE_MS[0]) };
    const html = to.pathname === location.pathname && await fetch(to, options).then((answer) => answer.text()).catch(() => "");
    if (html && redraw(html)) history.replaceState(null, "", to);
    else if (!waiting) go(address);
  }

  // A refusal is a whole page. It takes this one's place, as if the browser had sent the form.
  function turnInto(html, url) {
    for (let timer = setTimeout(() => {}); timer > FIRST_TIMER; timer -= 1) clearTimeout(timer);
    document.open();
    document.addEventListener("DOMContentLoaded", () => {
      history.replaceState("sent", "");
      history.pushState(null, "", url);
      scrollTo(0, 0);
      document.querySelector("#pad[data-answered]")?.scrollIntoView({ block: "nearest" });
    });
    document.write(html);
    document.close();
  }
  window.turnInto = turnInto;
  // To the browser both are one document, so Back from the refusal would change only the address.
  addEventListener("popstate", (event) => { if (event.state === "sent") location.reload(); });

  window.hasKey = (form) => form?.method === "post" && !form.elements.password && Boolean(form.elements._key);

  addEventListener("submit", async (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || !window.hasKey(form)) return;
    event.preventDefault();
    if (form.hasAttribute("aria-busy")) return;
    form.setAttribute("aria-busy", "true");
    notice.hidden = true;
    tappedAt = performance.now();
    const url = new URL(submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", location.href);
    const isInPlace = form.hasAttribute("data-in-place");
    const data = new FormData(form);
    if (submitter?.name) data.append(submitter.name, submitter.value);
    for (const pin of form.querySelectorAll("[data-pin]")) pin.value = "";
    const kept = window.outbox.keep(form, submitter, url, data);
    const answer = await window.deliver(url, form.enctype === "multipart/form-data" ? data : new URLSearchParams(data), Boolean(kept));
    // Any other outcome is shown below, and is then for the person to deal with.
    if (kept && !(window.isSignedOut(answer) && !answer.headers.has("X-Parked"))) window.outbox.drop(kept);
    if (answer.problem) {
      form.removeAttribute("aria-busy");
      Object.assign(notice, { textContent: answer.problem, hidden: false });
    } else if (answer.status !== 204) {
      if (!(isInPlace && url.pathname === location.pathname && redraw(answer.text))) turnInto(answer.text, url);
    } else {
      if (form.hasAttribute("data-one-tap")) {
        // The next tap is another entry, even if the page is slow to follow.
        form.elements._key.value = crypto.getRandomValues(new BigUint64Array(2)).join("-");
        freeSoon(form);
      } else setTimeout(() => form.removeAttribute("aria-busy"), LEAVING_MS);
      if (!waiting) (isInPlace ? goInPlace : go)(answer.headers.get("Location"));
    }
  });
})();
