// Memory, processor time and pace over the steps, with a line for each device.

const CHARTS = [
  { title: "Memory", unit: "MB", value: (outcome) => outcome.memory_kb / 1024 },
  { title: "Processor time since the app started", unit: "s", value: (outcome) => outcome.cpu_ms / 1000 },
  // A restart also installs the app or starts the device, and would dwarf every other step.
  { title: "Time for a step", unit: "ms", value: (outcome, moment) => (moment.restart ? Number.NaN : outcome.ms) },
];
const PLOT = { height: 150, left: 48, right: 16, top: 10, bottom: 26 };
const COLOURS = 6;
const DASHES = ["none", "7 4", "2 3"];

function lineStyle(device) {
  const dashes = DASHES[(device + Math.floor(device / COLOURS)) % DASHES.length];
  return `color:var(--series-${device % COLOURS});stroke-dasharray:${dashes}`;
}

/** Round numbers from 0 to `most` or just beyond. */
function axisTicks(most, parts) {
  const power = 10 ** Math.floor(Math.log10(most / parts));
  const gap = [1, 2, 5, 10].map((factor) => factor * power).find((gap) => gap * parts >= most);
  return Array.from({ length: Math.ceil(most / gap) + 1 }, (_, index) => Number((index * gap).toPrecision(6)));
}

function drawChart(run, { title, unit, value }, width) {
  const series = run.devices.map(() => []);
  let most = 0;
  for (const moment of run.timeline) {
    for (const outcome of moment.outcomes) {
      const amount = value(outcome, moment);
      if (Number.isNaN(amount)) continue;
      series[outcome.device].push([moment.step, amount]);
      most = Math.max(most, amount);
    }
  }
  const heading = html("h2", {}, `${title} `, html("span", { class: "dim" }, unit));
  if (most === 0) return html("figure", { class: "card chart" }, heading, html("p", {}, "Not measured in this run."));
  const [lastStep, levels] = [Math.max(run.timeline.at(-1).step, 5), axisTicks(most, 4)];
  const x = (step) => (PLOT.left + (step / lastStep) * (width - PLOT.left - PLOT.right)).toFixed(1);
  const y = (amount) => (PLOT.top + (1 - amount / levels.at(-1)) * PLOT.height).toFixed(1);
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
    const dots = points.length > 60 ? [] : points;
    return [
      svg("polyline", { class: "series", style, points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }),
      ...dots.map(([step, amount]) => svg("circle", { cx: x(step), cy: y(amount), r: 2.5, style })),
    ];
  });
  const legend = run.devices.map((name, device) => {
    const peak = series[device].reduce((peak, [, amount]) => Math.max(peak, amount), 0);
    const sample = svg("path", { class: "series", style: lineStyle(device), d: "M0 5h22" });
    const figure = series[device].length ? ` at most ${Number(peak.toPrecision(3))} ${unit}` : " not measured";
    return html("span", {}, svg("svg", { width: 28, height: 10 }, sample), name, html("span", { class: "dim" }, figure));
  });
  const plot = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title }, grid, steps, lines);
  return html("figure", { class: "card chart" }, heading, plot, html("figcaption", {}, legend));
}

function setUpCharts(panel, run) {
  panel.append(...CHARTS.map((chart) => drawChart(run, chart, Math.max(280, panel.clientWidth - 42))));
}
