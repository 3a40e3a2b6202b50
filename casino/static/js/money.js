// Amounts as the server writes them. `format` is an element's dataset, with `decimals`, `separator` and `mark`.
window.money = {
  grouped: (number, format) => String(number).replace(/\B(?=(\d{3})+$)/g, format.separator),

  // Minor units, as a Number or a BigInt. `trim` leaves out a fraction of zeros.
  show(minor, format, { trim = false } = {}) {
    const decimals = Number(format.decimals);
    const unit = 10n ** BigInt(decimals);
    const [whole, fraction] = [BigInt(minor) / unit, BigInt(minor) % unit];
    const isWhole = !decimals || (trim && !fraction);
    return this.grouped(whole, format) + (isWhole ? "" : format.mark + String(fraction).padStart(decimals, "0"));
  },
};
