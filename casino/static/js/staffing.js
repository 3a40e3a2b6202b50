// A sheet typed a character a cell: it moves on by itself, takes pasted cells, and counts what is unsaved.
(() => {
  const form = document.querySelector("form[data-typed]");
  const rows = [...(form?.querySelectorAll("tbody tr") ?? [])].map((row) => [...row.querySelectorAll("[data-saved]")]);
  const today = form?.querySelector("thead [aria-current]");
  if (today) today.closest(".scroll").scrollLeft = today.offsetLeft - today.closest(".scroll").clientWidth / 2;
  if (!rows[0]?.length) return;

  const tones = new Map([...document.querySelectorAll("[data-known]")].map((key) => [key.dataset.known, key.dataset.tone]));
  const known = form.dataset.typed ? form.dataset.typed.split(" ") : [...tones.keys()];
  const positions = new Map(rows.flatMap((cells, row) => cells.map((input, column) => [input, { row, column }])));
  const counted = new Map([...positions.keys()].map((input) => [input, input.dataset.saved]));
  const counters = new Map([...form.querySelectorAll("[data-counts]")].map((row) => [row.dataset.counts, row]));
  const unsaved = new Set();
  const badge = document.querySelector("[data-unsaved]");

  function count(letter, column, step) {
    const cell = counters.get(letter)?.cells[column + 1];
    if (cell) cell.textContent = Number(cell.textContent) + step;
  }

  function write(input, text) {
    const value = text.trim().toUpperCase();
    const cell = input.closest("td");
    const changed = value !== input.dataset.saved;
    input.value = value;
    input.setAttribute("aria-invalid", changed && value !== "" && !known.includes(value));
    cell.classList.toggle("changed", changed);
    if (tones.size) cell.dataset.tone = tones.get(value) ?? "";
    count(counted.get(input), positions.get(input).column, -1);
    count(value, positions.get(input).column, 1);
    counted.set(input, value);
    changed ? unsaved.add(input) : unsaved.delete(input);
    badge.textContent = unsaved.size;
    badge.hidden = !unsaved.size;
  }

  function move(input, down, across) {
    const { row, column } = positions.get(input);
    const width = rows[0].length;
    const index = (row + down) * width + column + across;
    const next = rows[Math.floor(index / width)]?.[index % width] ?? input;
    next.focus();
    next.select();
  }

  form.addEventListener("focusin", ({ target }) => positions.has(target) && target.select());
  form.addEventListener("click", ({ target }) => positions.has(target) && target.select());

  form.addEventListener("input", ({ target, data, isComposing }) => {
    if (!positions.has(target) || isComposing) return;
    write(target, data === " " ? "" : target.value);
    const mayGoOn = known.some((letter) => letter !== target.value && letter.startsWith(target.value));
    if (data === " " || (known.includes(target.value) && !mayGoOn)) move(target, 0, 1);
    else if (target.value && !mayGoOn) target.select();
  });
  form.addEventListener("change", ({ target }) => positions.has(target) && write(target, target.value));

  const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], Enter: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  form.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const step = key === "Backspace" && !target.value ? STEPS.ArrowLeft : STEPS[key];
    if (!positions.has(target) || !step) return;
    event.preventDefault();
    move(target, ...step);
  });

  form.addEventListener("paste", (event) => {
    if (!positions.has(event.target)) return;
    event.preventDefault();
    const { row, column } = positions.get(event.target);
    const lines = event.clipboardData.getData("text").replace(/\r?\n$/, "").split(/\r?\n/);
    lines.forEach((line, down) => line.split("\t").forEach((text, across) => {
      const input = rows[row + down]?.[column + across];
      if (input) write(input, text);
    }));
  });

  let sending = false;
  form.addEventListener("submit", () => { sending = true; });
  addEventListener("beforeunload", (event) => { if (unsaved.size && !sending) event.preventDefault(); });
  for (const input of positions.keys()) if (input.value !== input.dataset.saved) write(input, input.value);
  form.querySelector('[aria-invalid="true"]')?.focus();
})();
