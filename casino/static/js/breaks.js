// Working the grid by tap and by keyboard. The panel is outside what refreshes, so nothing in it is lost.
(() => {
  const { root, request, refresh, enqueue } = window.breakList;
  const panel = document.getElementById("panel");
  const toast = document.getElementById("toast");
  const TOAST_MS = 6000;
  const list = () => root.firstElementChild.dataset;
  const scroller = () => document.getElementById("scroller");
  const rows = () => [...root.querySelectorAll("tr[data-key]")];
  const focusable = (row) => [...row.querySelectorAll("[tabindex]")];
  let cursor = null;
  let kept = {};
  let toastTimer;
  // Letters typed while the panel is on its way.
  let typed = null;

  function cursorCell() {
    const row = rows()[cursor?.row] ?? rows()[0];
    return row && ((cursor && focusable(row)[cursor.column]) ?? row.querySelector("td:not(.past)") ?? focusable(row)[0]);
  }

  function moveTo(stop) {
    root.querySelectorAll(".break-grid [tabindex='0']").forEach((each) => { each.tabIndex = -1; });
    const row = stop.closest("tr");
    cursor = { row: rows().indexOf(row), column: focusable(row).indexOf(stop) };
    stop.tabIndex = 0;
  }

  function restoreView(left) {
    const box = scroller();
    if (!box) return;
    box.style.setProperty("--above", `${box.getBoundingClientRect().top + scrollY}px`);
    const now = box.querySelector("[aria-current]");
    const names = box.querySelector("th").offsetWidth;
    box.scrollLeft = left ?? (now ? now.offsetLeft - names - 2 * now.offsetWidth : 0);
    if (cursorCell()) moveTo(cursorCell());
  }

  root.addEventListener("drawing", () => {
    const focus = root.contains(document.activeElement) && document.activeElement;
    const { query, now } = list();
    kept = { query, now, left: scroller()?.scrollLeft, top: scroller()?.scrollTop, focus: focus && (focus.id || "grid") };
    kept.open = [...root.querySelectorAll("details[open]")].map((each) => each.id);
  });

  root.addEventListener("drawn", () => {
    restoreView(kept.query === list().query && kept.now === list().now ? kept.left : undefined);
    if (scroller()) scroller().scrollTop = kept.top ?? 0;
    kept.open.forEach((id) => document.getElementById(id)?.setAttribute("open", ""));
    if (kept.focus) (document.getElementById(kept.focus) ?? cursorCell())?.focus({ preventScroll: true });
  });

  function say(text, undoable = false) {
    toast.hidden = false;
    toast.firstElementChild.textContent = text;
    toast.lastElementChild.hidden = !undoable;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => { toast.hidden = true; }, TOAST_MS);
  }

  function showError(text) {
    if (!panel.open) return say(text);
    panel.querySelector("[data-complaint]")?.remove();
    const notice = Object.assign(document.createElement("p"), { className: "notice error", role: "alert", textContent: text });
    notice.dataset.complaint = "";
    panel.querySelector("header").after(notice);
    return notice.scrollIntoView({ block: "nearest" });
  }

  function show(html) {
    panel.innerHTML = html;
    if (!panel.open) panel.showModal();
    const find = panel.querySelector("[data-find]");
    // A tap must not bring up a tablet's keyboard.
    const first = (typed !== null && find) || panel.querySelector("[data-first]") || panel.firstElementChild;
    first.focus({ preventScroll: true });
    if (typed === null || !find) return;
    find.value = typed.replace("\n", "");
    filterOffers(find);
    if (typed.includes("\n")) panel.querySelector(".offer.first")?.click();
  }

  async function send(url, body) {
    panel.setAttribute("aria-busy", "true");
    const response = await request(url, body ? { method: "POST", body } : {});
    const text = await response?.text();
    panel.removeAttribute("aria-busy");
    if (!response) {
      showError("There was no answer. Check the connection, then try again.");
    } else if (response.headers.get("Content-Type").includes("json")) {
      const { message, undoable } = JSON.parse(text);
      panel.close();
      say(message, undoable);
    } else if (text.trimStart().startsWith("<div")) {
      show(text);
    } else {
      const page = new DOMParser().parseFromString(text, "text/html");
      showError((page.querySelector("main .card p") ?? page.body).textContent.trim());
    }
    typed = null;
    if (body) await refresh();
  }

  function open(cell) {
    const { query, cell: cellUrl, table } = list();
    if (!cellUrl || cell.matches(".past")) return false;
    const { staff, slot } = cell.dataset;
    const about = new URLSearchParams(staff ? { staff, slot } : { table: cell.closest("tr").dataset.key });
    return enqueue(() => send(`${staff ? cellUrl : table}?${query}&${about}`));
  }

  // The cell is looked up again when the job runs, because an earlier key may have redrawn the grid by then.
  function change(values) {
    const at = { ...cursor };
    enqueue(() => {
      const cell = focusable(rows()[at.row])[at.column];
      const { staff, slot } = cell.dataset;
      if (!list().cell || !staff || cell.matches(".past")) return null;
      const body = new FormData(document.getElementById("undo-form"));
      Object.entries({ staff, slot, ...values(cell) }).forEach(([name, value]) => body.set(name, value));
      return send(list().cell, body);
    });
  }

  function undo() {
    enqueue(() => {
      const form = document.getElementById("undo-form");
      return form && send(form.getAttribute("action"), new FormData(form));
    });
  }

  function filterOffers(find) {
    const wanted = folded(find.value.trim());
    const offers = [...panel.querySelectorAll(".offer")];
    offers.forEach((offer) => {
      offer.hidden = !folded(offer.value).split("+").some((name) => name.startsWith(wanted));
      offer.classList.remove("first");
    });
    const shown = offers.filter((offer) => !offer.hidden);
    const first = wanted && (shown.find((offer) => folded(offer.value) === wanted) ?? shown[0]);
    if (!first) return;
    first.classList.add("first");
    first.closest("details")?.setAttribute("open", "");
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-panel]");
    const cell = event.target.closest("#breaks td[data-slot]");
    if (link) {
      event.preventDefault();
      enqueue(() => send(link.href));
    }
    if (cell) open(cell);
    if (event.target === panel || event.target.closest("[data-close]")) panel.close();
    if (event.target.closest("[data-undo]")) undo();
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches("[data-panel]")) return;
    event.preventDefault();
    // A second tap, while the first is on its way.
    if (form.dataset.sent) return;
    form.dataset.sent = "true";
    const body = new FormData(form);
    if (event.submitter?.name) body.set(event.submitter.name, event.submitter.value);
    enqueue(() => send(form.getAttribute("action"), body)).then(() => { delete form.dataset.sent; });
  });

  root.addEventListener("focusin", (event) => { if (event.target.closest("tr[data-key]")) moveTo(event.target); });
  panel.addEventListener("close", () => {
    if (!root.contains(document.activeElement)) cursorCell()?.focus({ preventScroll: true });
  });
  panel.addEventListener("input", (event) => { if (event.target.matches("[data-find]")) filterOffers(event.target); });
  panel.addEventListener("keydown", (event) => {
    // Enter in a field would otherwise choose whichever post came first.
    if (event.key !== "Enter" || !event.target.matches("[data-find], [name=slots]")) return;
    event.preventDefault();
    panel.querySelector(".offer.first")?.click();
  });

  const STEPS = {
    ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0],
    Home: [0, -Infinity], End: [0, Infinity], PageUp: [-10, 0], PageDown: [10, 0],
  };
  const within = (items, index) => items[Math.max(0, Math.min(items.length - 1, index))];

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (panel.open || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z") return;
      undo();
    } else if (!target.closest("tr[data-key]")) {
      return;
    } else if (typed !== null && (key.length === 1 || key === "Enter")) {
      typed += key === "Enter" ? "\n" : key;
    } else if (key in STEPS) {
      const [down, across] = STEPS[key];
      within(focusable(within(rows(), cursor.row + down)), cursor.column + across).focus();
    } else if (!target.matches("td")) {
      return;
    } else if (["/", "Delete", "Backspace"].includes(key)) {
      change(() => ({ post: "break" }));
    } else if (key === " ") {
      change((cell) => ({ locked: !cell.matches(".locked") }));
    } else if (key === "Enter" || key.length === 1) {
      if (open(target)) typed = key === "Enter" ? "" : key;
    } else {
      return;
    }
    event.preventDefault();
  });

  restoreView();
  addEventListener("resize", () => restoreView(scroller()?.scrollLeft));
})();
