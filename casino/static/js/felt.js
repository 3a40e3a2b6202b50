// Aiming at the layout and the racetrack, by finger, mouse or arrow keys, and laying things on them.
window.felt = ({ aim, choose }) => {
  const felt = document.getElementById("felt");
  const spots = [...felt.querySelectorAll(".spot")];
  const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const under = (event) => document.elementFromPoint(event.clientX, event.clientY)?.closest(".spot") ?? null;
  let pressed = false;

  // A line is narrower than a finger. So a press shows what it would cover, may slide, and counts on lifting.
  felt.addEventListener("pointerdown", (event) => {
    pressed = event.button === 0 && Boolean(under(event));
    aim(under(event));
  });
  felt.addEventListener("pointermove", (event) => aim(under(event)));
  felt.addEventListener("pointerup", (event) => {
    if (pressed && under(event)) choose(under(event));
    pressed = false;
  });
  for (const name of ["pointerleave", "pointercancel"]) {
    felt.addEventListener(name, () => {
      pressed = false;
      aim(null);
    });
  }

  function nearest(from, [across, down]) {
    const cost = (spot) => {
      const [x, y] = [spot.dataset.x - from.dataset.x, spot.dataset.y - from.dataset.y];
      const ahead = x * across + y * down;
      return ahead > 0 ? ahead + 4 * Math.abs(x * down + y * across) : Infinity;
    };
    const open = spots.filter((spot) => spot.parentNode === from.parentNode && (felt.dataset.mode === "bet" || spot.dataset.number));
    return open.reduce((best, spot) => (cost(spot) < cost(best) ? spot : best), from);
  }

  felt.addEventListener("keydown", (event) => {
    const spot = event.target.closest(".spot");
    if (!spot || !(event.key in WAYS || ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    if (event.key in WAYS) nearest(spot, WAYS[event.key]).focus();
    else choose(spot);
  });
  felt.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".spot")) return;
    target.parentNode.querySelector('[tabindex="0"]').tabIndex = -1;
    target.tabIndex = 0;
    if (target.matches(":focus-visible")) aim(target);
  });
  felt.addEventListener("focusout", () => pressed || aim(null));

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  const lay = (spot, thing) => spot.parentNode.querySelector(".laid").append(thing);
  const onLayout = (bet) => spots.find((spot) => spot.dataset.bet === bet);
  const at = (spot, kind, across, down, ...parts) =>
    lay(spot, shape("g", { class: kind, transform: `translate(${+spot.dataset.x + across} ${+spot.dataset.y + down})` }, ...parts));

  return {
    element: felt,
    mark(kind, numbers) {
      for (const spot of spots) spot.classList.toggle(kind, numbers.includes(spot.dataset.number));
    },
    point(aimed) {
      for (const spot of spots) spot.classList.toggle("aimed", spot === aimed);
    },
    sweep() {
      for (const layer of felt.querySelectorAll(".laid")) layer.replaceChildren();
      for (const spot of spots) spot.classList.remove("laden");
    },
    chip(position, text, loses) {
      const spot = onLayout(position);
      const kind = `chip${loses ? " loses" : ""}${text.length > 3 ? " long" : ""}`;
      const beside = spot.matches(".outside:not(.small)") ? spot.getBBox().width / 2 - 14 : 0;
      spot.classList.toggle("laden", spot.matches("[data-number], .small"));
      at(spot, kind, beside, 0, shape("circle", { r: 13 }), shape("circle", { r: 13.5 }), shape("text", {}, text));
    },
    outline(number, kind) {
      for (const spot of spots.filter((each) => each.dataset.number === number)) {
        lay(spot, shape("path", { class: kind, d: spot.firstChild.getAttribute("d") }));
      }
    },
    times(number, times) {
      const badge = shape("rect", { x: -22, y: -8, width: 44, height: 16, rx: 8 });
      if (onLayout(number)) at(onLayout(number), "times", 0, 23, badge, shape("text", {}, `${times}×`));
    },
  };
};
