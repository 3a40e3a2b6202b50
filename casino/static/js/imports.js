// A server cuts off a request that is far too large before Pitbook can say why.
document.querySelector("[data-most-bytes]").addEventListener("change", ({ target: file }) => {
  const most = Number(file.dataset.mostBytes);
  const problem = file.files[0]?.size > most ? `The file is over ${most / 2 ** 20} MB. Split it.` : "";
  const line = document.getElementById("file-problem");
  file.setCustomValidity(problem);
  file.setAttribute("aria-invalid", Boolean(problem));
  line.textContent = problem;
  line.hidden = !problem;
});

// Once a choice has changed, the preview no longer shows what would be imported.
document.querySelector("form.import")?.addEventListener("input", ({ currentTarget: form }) => {
  form.querySelector("[data-again]").hidden = false;
  form.querySelector("[data-as-shown]")?.setAttribute("hidden", "");
});

// A rota's first change may lie days beyond the edge of the screen.
(() => {
  const cell = document.querySelector(".import td.changed");
  const box = cell?.closest(".scroll");
  if (box && cell.offsetLeft + cell.offsetWidth > box.clientWidth) box.scrollLeft = cell.offsetLeft - box.clientWidth / 2;
})();
