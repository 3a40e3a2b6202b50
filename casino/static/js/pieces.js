// Chip entry's running figures. The server reads the typed counts afresh: nothing worked out here is sent.
(() => {
  const WHOLE = /^[0-9]{1,12}$/;

  const grouped = (number, box) => money.grouped(number, box.dataset);
  const amount = (minor, box) => money.show(minor, box.dataset);
  const variance = (gap, show) => (gap === 0n ? "exact" : gap > 0n ? `over ${show(gap)}` : `short ${show(-gap)}`);

  // A BigInt, null for a blank row, or undefined for one that cannot be read.
  function countOf(row, box) {
    const [stacks, odd] = ["[data-stacks]", "[data-odd]"].map((kind) => row.querySelector(kind)?.value.trim() ?? "");
    if (!stacks && !odd) return null;
    if ([stacks, odd].some((text) => text && !WHOLE.test(text))) return undefined;
    return BigInt(stacks || 0) * BigInt(box.dataset.stack) + BigInt(odd || 0);
  }

  function write(within, selector, text) {
    const element = within.querySelector(selector);
    if (element && element.textContent !== text) element.textContent = text;
    return element;
  }

  function showRow(row, box) {
    const count = countOf(row, box);
    const known = typeof count === "bigint";
    const value = BigInt(row.dataset.value);
    const expected = "expected" in row.dataset ? BigInt(row.dataset.expected) : null;
    const lacking = count === null ? "–" : "?";
    row.classList.toggle("unreadable", count === undefined);
    write(row, "[data-count]", known ? grouped(count, box) : lacking);
    write(row, "[data-worth]", known ? amount(count * value, box) : lacking);
    if (expected !== null) {
      const gap = write(row, "[data-gap]", known ? variance(count - expected, (n) => grouped(n, box)) : "");
      gap.className = count === expected ? "up" : "down";
    }
    return { count, value, expected };
  }

  function remark(rows, total, box) {
    if (rows.some((row) => row.count === undefined)) return "use figures only";
    if (rows.every((row) => row.expected === null)) return "";
    const blank = rows.filter((row) => row.count === null && row.expected).length;
    if (blank) return `${blank} still to count`;
    const gap = total - rows.reduce((sum, row) => sum + row.expected * row.value, 0n);
    const rowsAgree = rows.every((row) => (row.count ?? 0n) === row.expected);
    return gap === 0n && !rowsAgree ? "the same worth, in other chips" : variance(gap, (n) => amount(n, box));
  }

  function show(box) {
    const rows = [...box.querySelectorAll("[data-value]")].map((row) => showRow(row, box));
    const total = rows.reduce((sum, row) => sum + (row.count ?? 0n) * row.value, 0n);
    const unreadable = rows.some((row) => row.count === undefined);
    write(box, "[data-total]", unreadable ? "?" : rows.every((row) => row.count === null) ? "–" : amount(total, box));
    write(box, "[data-remark]", remark(rows, total, box));
  }

  const showAll = () => document.querySelectorAll("[data-pieces]").forEach(show);

  document.addEventListener("click", (event) => {
    const input = event.target.closest("[data-one-more]")?.parentElement.querySelector("input");
    const text = input?.value.trim();
    if (!input || (text && !WHOLE.test(text))) return;
    input.value = Number(text) + 1;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
  document.addEventListener("input", showAll);
  showAll();
})();
