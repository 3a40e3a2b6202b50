// What every page has: Back and Print buttons, filters that apply themselves, and word of a lost connection.
(() => {
  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-back]")) history.back();
    if (event.target.closest("[data-print]")) print();
  });

  document.addEventListener("change", (event) => {
    event.target.closest("form[data-submit-on-change]")?.requestSubmit();
  });

  document.addEventListener("htmx:afterRequest", (event) => {
    const { status } = event.detail.xhr;
    document.querySelector("[data-offline]").hidden = status > 0 && status < 500;
  });
})();
