// Coverage, memory, processor time and pace over the steps, with a line for each device.

const PLOT = { height: 150, left: 48, right: 16, top: 10, bottom: 26 };
const COLOURS = 6;
const DASHES = ["none", "7 4", "2 3"];

/** @type {(device: number) => string} */
function lineStyle(device) {
  const dashes = DASHES[(device + Math.floor(device / COLOURS)) % DASHES.length];
  return `color:var(--series-${device % COLOURS});stroke-dasharray:${dashes}`;
}

/**
 * Round numbers from 0 to `most` or just beyond.
 * @type {(most: number, parts: number) => number[]}
 */
function axisTicks(most, parts) {
  const power = 10 ** Math.floor(Math.log10(most / parts));
  const gap = [1, 2, 5, 10].map((factor) => factor * power).find((gap) => gap * parts >= most);
  return Array.from({ length: Math.ceil(most / gap) + 1 }, (_, index) => Number((index * gap).toPrecision(6)));
}

/**
 * For each device, the steps that have a figure.
 * @type {(run: Run, figure: (outcome: Outcome, moment: Moment) => number) => Series[]}
 */
function seriesOf(run, figure) {
  /** @type {Series[]} */
  const series = run.devices.map(() => /** @type {Series} */ ([]));
  for (const moment of run.timeline) {
    for (const outcome of moment.outcomes) series[outcome.device].push([moment.step, figure(outcome, moment)]);
  }
  return series.map((points) => points.filter(([, amount]) => !Number.isNaN(amount)));
}

/** @type {(run: Run, chart: Chart, width: number) => HTMLElement} */
function drawChart(run, { title, unit, series }, width) {
  const peaks = series.map((points) => points.reduce((peak, [, amount]) => Math.max(peak, amount), 0));
  const most = Math.max(...peaks);
  const heading = html("h2", {}, `${title} `, html("span", { class: "dim" }, unit));
  if (most === 0)
    return html("figure", { class: "card chart" }, heading, html("p", {}, "No device of this run could measure this."));
  const [lastStep, levels] = [Math.max(run.timeline.at(-1).step, 5), axisTicks(most, 4)];
  const x = (/** @type {number} */ step) =>
    (PLOT.left + (step / lastStep) * (width - PLOT.left - PLOT.right)).toFixed(1);
  const y = (/** @type {number} */ amount) => (PLOT.top + (1 - amount / levels.at(-1)) * PLOT.height).toFixed(1);
  const height = PLOT.top + PLOT.height + PLOT.bottom;
  const grid = levels.flatMap((level) => [
    svg("path", { class: "grid", d: `M${x(0)} ${y(level)}H${x(lastStep)}` }),
    svg("text", { x: PLOT.left - 8, y: y(level), dy: 4, "text-anchor": "end" }, String(level)),
  ]);
  const steps = axisTicks(lastStep, 5)
    .filter((step) => step <= lastStep)
    .map((step) => svg("text", { x: x(step), y: height - 6, "text-anchor": "middle" }, String(step || "step")));
  const lines = series.flatMap((points, device) => {
    const style = lineStyle(device);
    const dots = points.length > 25 ? [] : points;
    return [
      svg("polyline", { class: "series", style, points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }),
      ...dots.map(([step, amount]) => svg("circle", { cx: x(step), cy: y(amount), r: 2.5, style })),
    ];
  });
  const legend = run.devices.map((name, device) => {
    const sample = svg("path", { class: "series", style: lineStyle(device), d: "M0 5h22" });
    const figure = series[device].length
      ? ` at most ${Number(peaks[device].toFixed(peaks[device] < 100 ? 2 : 0))} ${unit}`
      : " not measured";
    return html(
      "span",
      {},
      svg("svg", { width: 28, height: 10 }, sample),
      name,
      html("span", { class: "dim" }, figure),
    );
  });
  const plot = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title }, grid, steps, lines);
  return html("figure", { class: "card chart" }, heading, plot, html("figcaption", {}, legend));
}

/** @type {(panel: HTMLElement, run: Run) => void} */
function setUpCharts(panel, run) {
  const lastStep = run.timeline.at(-1)?.step;
  /** @type {Chart[]} */
  const charts = [
    { title: "Memory", unit: "MB", series: seriesOf(run, (outcome) => outcome.memory_kb / 1024) },
    {
      title: "Processor time since the app's last start",
      unit: "s",
      series: seriesOf(run, (outcome) => outcome.cpu_ms / 1000),
    },
    // A restart also installs the app or starts the device, and would dwarf every other step.
    {
      title: "Time for a step",
      unit: "ms",
      series: seriesOf(run, ({ ms }, { restart }) => (restart ? Number.NaN : ms)),
    },
  ];
  if (run.methods.some((points) => points.length > 0)) {
    /** @type {(points: Series) => Series} */
    const stairs = (points) =>
      points.flatMap(([step, methods], index) => [
        [step, methods],
        [points[index + 1]?.[0] ?? lastStep, methods],
      ]);
    charts.unshift({ title: "Coverage", unit: "methods", series: run.methods.map(stairs) });
  }
  const measured = (/** @type {Chart} */ chart) => Number(chart.series.some((points) => points.length > 0));
  charts.sort((a, b) => measured(b) - measured(a));
  panel.append(...charts.map((chart) => drawChart(run, chart, Math.max(280, panel.clientWidth - 42))));
}
