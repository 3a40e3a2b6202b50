(() => {
  const queue = document.querySelector("[data-queue]");
  const all = queue?.querySelector("[data-all]");
  if (!all) return;
  const boxes = [...queue.querySelectorAll("[name=findings]")];
  const confirm = queue.querySelector("[data-confirm]");
  const dismiss = queue.querySelector("[data-dismiss]");

  function count() {
    const ticked = boxes.filter((box) => box.checked);
    all.checked = ticked.length === boxes.length;
    all.indeterminate = ticked.length > 0 && !all.checked;
    dismiss.disabled = ticked.length === 0;
    dismiss.textContent = `Dismiss ${ticked.length || ""}`;
    // A row that could not be read shows no error to confirm.
    const errors = ticked.filter((box) => !("unreadable" in box.dataset));
    confirm.disabled = errors.length === 0;
    confirm.textContent = `Confirm ${errors.length || ""}`;
  }

  queue.addEventListener("change", (event) => {
    if (event.target === all) boxes.forEach((box) => { box.checked = all.checked; });
    count();
  });
  queue.addEventListener("submit", (event) => {
    if (event.submitter === dismiss) return;
    boxes.filter((box) => "unreadable" in box.dataset).forEach((box) => { box.checked = false; });
  });
  addEventListener("pageshow", count);
})();
