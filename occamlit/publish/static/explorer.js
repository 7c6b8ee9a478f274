// Python has rendered every state of every explorer. This script only selects the one to display.
"use strict";

/** Decode base64 of gzipped JSON into {background, fragments, states}. */
function decodeStates(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function createSvgUrl(svg) {
  return "data:image/svg+xml," + encodeURIComponent(svg);
}

function getValueLabels(slider) {
  return slider.dataset.valueLabels.split("\n");
}

/** Return the row-major index of the state that the controls select. */
function getStateIndex(controls) {
  let stateIndex = 0;
  for (const control of controls) {
    const valueCount = (control.options ?? getValueLabels(control)).length;
    stateIndex = stateIndex * valueCount + Number(control.value);
  }
  return stateIndex;
}

function updateSliderLabel(slider) {
  const valueLabel = getValueLabels(slider)[slider.value];
  slider.setAttribute("aria-valuetext", valueLabel);
  slider.previousElementSibling.textContent = valueLabel;
}

function findLongestReadout(states) {
  const readouts = states.map(([readout]) => readout);
  return readouts.reduce((longest, text) => (text.length > longest.length ? text : longest));
}

async function initializeExplorer(explorer) {
  const { background, fragments, states } = await decodeStates(explorer.dataset.states);
  const controls = explorer.querySelectorAll("input, select");
  const sliders = explorer.querySelectorAll("input");
  const backgroundImage = explorer.querySelector("img");
  const overlayImage = Object.assign(new Image(), { alt: "", className: "plot layer" });
  const readout = explorer.querySelector(".readout");
  readout.dataset.longest = findLongestReadout(states);

  function renderState() {
    const [readoutText, fragmentIndices] = states[getStateIndex(controls)];
    const svg = fragmentIndices.map((index) => fragments[index]).join("");
    overlayImage.src = createSvgUrl(svg);
    readout.textContent = readoutText;
    sliders.forEach(updateSliderLabel);
  }

  renderState();
  backgroundImage.src = createSvgUrl(background);
  backgroundImage.after(overlayImage);
  explorer.addEventListener("input", renderState);
  for (const control of controls) control.disabled = false;
  explorer.classList.add("ready");
}

document.querySelectorAll(".explorer").forEach(initializeExplorer);
