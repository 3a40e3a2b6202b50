// Refuses a file that is too large before it is sent: far past the limit, the server hangs up unasked.
document.addEventListener("change", (event) => {
  const input = event.target;
  const most = input.dataset?.mostMegabytes;
  if (!most) return;
  const [file] = input.files;
  const tooLarge = file && file.size > most * 1024 * 1024;
  input.setCustomValidity(tooLarge ? `${file.name} is over ${most} MB. Attach a smaller copy.` : "");
  if (tooLarge) input.reportValidity();
});
