// Keeps #breaks up to date. Requests go one at a time, so a change is always made on the list as last drawn.
window.breakList = (() => {
  const EVERY_MS = 4000;
  const TAP_MS = 1200;
  const root = document.getElementById("breaks");
  let line = Promise.resolve();
  let waiting = 0;
  let touched = -TAP_MS;

  // Null if there is no answer, or if the sign-in has run out.
  async function ask(url, options = {}) {
    const headers = { "HX-Request": "true", ...options.headers };
    const response = await fetch(url, { ...options, headers, signal: AbortSignal.timeout?.(20000) }).catch(() => null);
    const reached = Boolean(response) && response.status < 500;
    document.querySelector("[data-offline]").hidden = reached;
    if (response?.status === 401) (window.signedOut ?? (() => location.reload()))();
    return reached && response.status !== 401 ? response : null;
  }

  // The wall's type is as large as its rows and panes allow.
  function fit() {
    const { dataset, style } = root.firstElementChild;
    for (const name of ["deep", "panes"]) if (dataset[name]) style.setProperty(`--${name}`, dataset[name]);
  }
  fit();

  async function refresh(mayDraw = () => true) {
    const response = await ask(location.href, { headers: { "X-Seen": root.firstElementChild.dataset.seen } });
    const html = response?.status === 200 && (await response.text());
    if (!html || !mayDraw()) return;
    root.dispatchEvent(new Event("drawing"));
    root.innerHTML = html;
    fit();
    root.dispatchEvent(new Event("drawn"));
  }

  function inTurn(job) {
    waiting += 1;
    line = line.then(job).catch(reportError).finally(() => { waiting -= 1; });
    return line;
  }

  // The list must not change under a finger: it is tried again at the next refresh.
  for (const name of ["pointerdown", "scroll"]) {
    document.addEventListener(name, () => { touched = performance.now(); }, { capture: true, passive: true });
  }
  const isStill = () => performance.now() - touched > TAP_MS;
  setInterval(() => { if (!waiting && !document.hidden) inTurn(() => refresh(isStill)); }, EVERY_MS);

  return { root, ask, refresh, inTurn };
})();
