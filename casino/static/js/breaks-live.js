// Keeps #breaks up to date. Requests go one at a time, so a change is always made on the list as last drawn.
window.breakList = (() => {
  const EVERY_MS = 4000;
  const TAP_MS = 1200;
  const root = document.getElementById("breaks");
  let queue = Promise.resolve();
  let waiting = 0;
  let touched = -TAP_MS;

  // Sent as htmx would send it, so that the server answers with a part of the page.
  // Null if there is no answer, or if the sign-in has run out.
  async function request(url, options = {}) {
    const headers = { "HX-Request": "true" };
    const response = await fetch(url, { ...options, headers, signal: AbortSignal.timeout?.(20000) }).catch(() => null);
    const reached = Boolean(response) && response.status < 500;
    document.querySelector("[data-offline]").hidden = reached;
    if (response?.status === 401) (window.signedOut ?? (() => location.reload()))();
    return reached && response.status !== 401 ? response : null;
  }

  // The wall's text is as large as its rows and panes allow.
  function fit() {
    const { dataset, style } = root.firstElementChild;
    for (const name of ["depth", "panes"]) if (dataset[name]) style.setProperty(`--${name}`, dataset[name]);
  }
  fit();

  async function refresh(mayDraw = () => true) {
    const response = await request(root.firstElementChild.dataset.refresh);
    const html = response?.status === 200 && (await response.text());
    if (!html || !mayDraw()) return;
    root.dispatchEvent(new Event("drawing"));
    root.innerHTML = html;
    fit();
    root.dispatchEvent(new Event("drawn"));
  }

  function enqueue(job) {
    waiting += 1;
    queue = queue.then(job).catch(reportError).finally(() => { waiting -= 1; });
    return queue;
  }

  // The list is not redrawn just after a tap or a scroll. The next refresh tries again.
  for (const name of ["pointerdown", "scroll"]) {
    document.addEventListener(name, () => { touched = performance.now(); }, { capture: true, passive: true });
  }
  const isStill = () => performance.now() - touched > TAP_MS;
  setInterval(() => { if (!waiting && !document.hidden) enqueue(() => refresh(isStill)); }, EVERY_MS);

  return { root, request, refresh, enqueue };
})();
