// Times each slider move until the frame that shows it, and looks for flicker in every frame.
() => {
  const charts = [...document.querySelectorAll(".js-plotly-plot")];
  const probe = (window.probe = { times: [], frames: [], flickers: 0, movedAt: null });
  const onInput = (event) => {
    probe.movedAt ??= event.timeStamp;
    probe.slider = event.target;
  };
  document.addEventListener("input", onInput, true);

  // All charts are redrawn in one task, so the frame after the first one shows them all.
  charts[0].on("plotly_afterplot", () => {
    const legend = document.querySelector(".hpner-legend").textContent;
    probe.frames.push([probe.slider?.valueAsNumber, legend]);
    const movedAt = probe.movedAt;
    probe.movedAt = null;
    if (movedAt === null) return;
    requestAnimationFrame(() => setTimeout(() => probe.times.push(performance.now() - movedAt)));
  });

  const place = (chart) => JSON.stringify(chart.getBoundingClientRect());
  const isOpaque = (node) =>
    !node || (getComputedStyle(node).opacity === "1" && isOpaque(node.parentElement));
  const places = charts.map(place);
  const isSteady = (chart, index) =>
    chart.querySelector(".trace") && isOpaque(chart) && place(chart) === places[index];
  const watch = () => {
    probe.flickers += !charts.every(isSteady);
    requestAnimationFrame(watch);
  };
  watch();
}
