import uPlot from "uplot";

import { attitudeOf } from "../common/angles";
import { add } from "../common/dom";
import { clockText } from "../common/text";
import type { Telemetry } from "../link/telemetry";

const SPAN_S = 60;
const SAMPLE_MS = 100;
const REDRAW_MS = 500;
// The second line of a plot is dashed too, so that colour is not needed.
const PENS = [{ stroke: "#5cd9f2" }, { stroke: "#ffb13d", dash: [5, 3] }];
const LINE = { width: 1.5, points: { show: false } };
const AXIS = { stroke: "#959aa2", grid: { stroke: "#272b31", width: 1 }, ticks: { show: false } };

interface Panel {
  title: string;
  // The scale is never finer than this.
  least: [number, number];
  lines: Record<string, (telemetry: Telemetry) => number | undefined>;
}

const PANELS: Panel[] = [
  {
    title: "Speed, m/s",
    least: [0, 1],
    lines: {
      actual: ({ odometry }) => odometry?.twist.twist.linear.x,
      demanded: ({ vehicle }) => vehicle?.demanded_speed_m_s,
    },
  },
  {
    title: "Attitude, degrees",
    least: [-2, 2],
    lines: {
      roll: ({ odometry }) => odometry && attitudeOf(odometry.pose.pose.orientation).roll_deg,
      pitch: ({ odometry }) => odometry && attitudeOf(odometry.pose.pose.orientation).pitch_deg,
    },
  },
  {
    title: "Slip, %",
    least: [0, 20],
    lines: {
      most: ({ vehicle }) => vehicle && 100 * Math.max(...vehicle.wheel_slip),
      least: ({ vehicle }) => vehicle && 100 * Math.min(...vehicle.wheel_slip),
    },
  },
  {
    title: "Rig and battery, %",
    least: [0, 100],
    lines: {
      "leg use": ({ motion }) => motion && 100 * motion.leg_use,
      battery: ({ vehicle }) => vehicle && 100 * vehicle.battery_share,
    },
  },
];

function plotOf(parent: HTMLElement, { title, least, lines }: Panel, now_s: () => number): uPlot {
  const frame = add(parent, "figure");
  add(frame, "figcaption", { textContent: title });
  const plot = new uPlot(
    {
      width: 100,
      height: 100,
      cursor: { drag: { x: false } },
      legend: { live: false },
      scales: {
        x: { time: false, range: () => [Math.max(0, now_s() - SPAN_S), Math.max(SPAN_S, now_s())] },
        y: { range: (_, low, high) => [Math.min(least[0], 1.1 * low || 0), Math.max(least[1], 1.1 * high || 0)] },
      },
      axes: [
        { ...AXIS, size: 22, incrs: [10, 20, 30], values: (_, ticks) => ticks.map(clockText) },
        { ...AXIS, size: 40, space: 22 },
      ],
      series: [{}, ...Object.keys(lines).map((label, i) => ({ label, ...LINE, ...PENS[i] }))],
    },
    [[]],
    frame,
  );
  new ResizeObserver(() => plot.setSize({ width: frame.clientWidth, height: frame.clientHeight - 24 })).observe(frame);
  return plot;
}

// The last minute. What lay after a moment that is gone back to is dropped.
export function mountPlots(parent: HTMLElement, telemetry: Telemetry): void {
  const readers = PANELS.flatMap(({ lines }) => Object.values(lines));
  let samples: { time_s: number; values: (number | null)[] }[] = [];
  setInterval(() => {
    const { time_s } = telemetry;
    samples = samples.filter((sample) => sample.time_s < time_s && sample.time_s > time_s - SPAN_S);
    samples.push({ time_s, values: readers.map((read) => read(telemetry) ?? null) });
  }, SAMPLE_MS);

  for (const panel of PANELS) {
    const plot = plotOf(parent, panel, () => telemetry.time_s);
    const columns = Object.values(panel.lines).map((read) => readers.indexOf(read));
    setInterval(() => {
      const lines = columns.map((column) => samples.map(({ values }) => values[column]));
      plot.setData([samples.map(({ time_s }) => time_s), ...lines]);
    }, REDRAW_MS);
  }
}
