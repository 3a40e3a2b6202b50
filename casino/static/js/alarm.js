// Sounds once for each new urgent alert. A browser stays silent until its page is touched, so it may sound then.
(() => {
  const KEY = `pitbook.heard.${document.body.dataset.owner}`;
  let audio;

  function beep() {
    [880, 660, 880].forEach((pitch, n) => {
      const tone = new OscillatorNode(audio, { frequency: pitch, type: "triangle" });
      tone.connect(new GainNode(audio, { gain: 0.3 })).connect(audio.destination);
      tone.start(audio.currentTime + n * 0.22);
      tone.stop(audio.currentTime + n * 0.22 + 0.18);
    });
  }

  async function listen() {
    const newest = document.getElementById("waiting-count")?.dataset.urgent;
    try {
      const isNew = () => Number(newest) > Number(localStorage.getItem(KEY));
      if (!isNew()) return;
      audio ??= new AudioContext();
      await audio.resume();
      if (!isNew()) return;
      localStorage.setItem(KEY, newest);
      beep();
    } catch {
      // There is no storage or no sound. The header still shows the alert.
    }
  }

  for (const name of ["htmx:afterSwap", "pitbook:redrawn", "click", "keydown"]) document.addEventListener(name, listen);
  listen();
})();
