import { add } from "../common/dom";
import type { Pair } from "../map/chart";
import type { Item, Kind, Opened, Value } from "./draft";

// One key of an item. It is text, unless it has a range, choices or another form.
interface Field {
  key: string;
  label: string;
  range?: Pair;
  choices?: string[];
  form?: "place" | "flag" | "paragraphs";
  optional?: boolean;
  // Of a key that an action needs: the value that it starts with.
  first?: Value;
}

export interface Setting extends Pick<Opened, "vehicles"> {
  soils: string[];
  // Of new things, and of the first view: under 1 for a small rover.
  scale: number;
}

const PLACE: Field = { key: "at_m", label: "x, y (m)", form: "place" };
const TIME_S: Pair = [0, 1e7];
const ANY: Pair = [-1e9, 1e9];
const ACTIONS = [
  ...["message", "mark", "fail_motor", "lock_wheel", "fail_sensor", "repair", "set_sun", "set_fog", "set_off", "go_to"],
  ...["return_to_base", "autopilot_off", "lidar_on", "lidar_off", "levelling_on", "levelling_off", "headlights_on"],
  ...["headlights_off", "move_goal"],
];
const QUANTITIES = ["speed_m_s", "tilt_deg", "slip", "sinkage_m", "battery_share", "distance_m", "energy_wh"];

export const SCENARIO_FIELDS: Field[] = [
  { key: "description", label: "Description" },
  { key: "driver", label: "Driver", choices: ["human", "autopilot", "script", "external"] },
  { key: "briefing", label: "Briefing", form: "paragraphs" },
  { key: "duration_s", label: "Ends after (s)", range: [0.001, 1e7] },
  { key: "end_at_goal", label: "Ends at the goal", form: "flag" },
  { key: "corridor_width_m", label: "Corridor width (m)", range: [0.1, 1000], optional: true },
];

const LIMITS = {
  max_time_s: "Time (s)",
  max_speed_m_s: "Speed (m/s)",
  max_final_speed_m_s: "Arrival speed (m/s)",
  max_tilt_deg: "Tilt (°)",
  max_collisions: "Collisions",
  max_recoveries: "Recoveries",
  max_bogged_s: "Bogged (s)",
  max_outside_corridor_m: "Out of corridor (m)",
  max_off_route_m: "Off route (m)",
  max_energy_wh: "Energy (Wh)",
  max_mean_slip: "Mean slip",
  max_vibration_m_s2: "Vibration (m/s²)",
};
export const PASS_FIELDS: Field[] = [
  { key: "goal", label: "Reach the goal", form: "flag" },
  ...Object.entries(LIMITS).map(([key, label]): Field => ({ key, label, range: [0, 1e9], optional: true })),
];

function actionFields(event: Item, { vehicles }: Setting): Partial<Record<string, Field[]>> {
  const { wheels } = vehicles.find(({ name }) => name === event.vehicle) ?? vehicles[0];
  const wheel: Field = { key: "wheel", label: "Wheel", choices: [...wheels, "all"], first: wheels[0] };
  const goal: Field = { ...PLACE, key: "goal_m", label: "Goal (m)", first: [0, 0] };
  return {
    fail_motor: [wheel],
    lock_wheel: [wheel],
    fail_sensor: [{ key: "sensor", label: "Sensor", choices: ["lidar", "cameras", "imu", "odometer"], first: "lidar" }],
    set_sun: [
      { key: "elevation_deg", label: "Elevation (°)", range: [-90, 90], first: 5 },
      { key: "azimuth_deg", label: "Azimuth (°)", range: [-360, 360], first: 90 },
    ],
    set_fog: [{ key: "visibility_m", label: "Visibility (m)", range: [0, 1e6], first: 30 }],
    go_to: [goal],
    move_goal: [goal],
  };
}

// Gives an event the keys that its action and its quantity need, and takes away those that they do not.
export function fitEvent(event: Item, setting: Setting): void {
  const actions = actionFields(event, setting);
  const needed = actions[String(event.do ?? "message")] ?? [];
  for (const { key } of Object.values(actions).flatMap((fields) => fields ?? [])) {
    if (!needed.some((field) => field.key === key)) event[key] = undefined;
  }
  for (const { key, first, choices } of needed) {
    if (event[key] === undefined || choices?.includes(String(event[key])) === false) event[key] = first;
  }
  if (event.quantity === undefined) event.above = event.below = undefined;
}

function eventFields(event: Item, setting: Setting): Field[] {
  const names = setting.vehicles.map(({ name }) => name);
  const optional: Field[] = [
    { key: "text", label: (event.do ?? "message") === "message" ? "Tells the driver" : "Note" },
    ...(names.length > 1 ? [{ key: "vehicle", label: "To vehicle", choices: names }] : []),
    { ...PLACE, key: "near_m", label: "When near (m)" },
    { key: "within_m", label: "Within (m)", range: [0.01, 1e6] },
    { key: "time_s", label: "From time (s)", range: TIME_S },
    { key: "quantity", label: "While", choices: QUANTITIES },
    ...(event.quantity ? ["above", "below"].map((key) => ({ key, label: `is ${key}`, range: ANY })) : []),
    { key: "after", label: "After trigger" },
    { key: "for_s", label: "Held for (s)", range: TIME_S },
    { key: "repeat", label: "Every time", form: "flag" },
    { key: "name", label: "Name" },
  ];
  return [
    { key: "do", label: "Does", choices: ACTIONS },
    ...(actionFields(event, setting)[String(event.do)] ?? []),
    ...optional.map((field) => ({ ...field, optional: true })),
  ];
}

export function fieldsOf(kind: Kind, item: Item, setting: Setting): Field[] {
  const diameter = (range: Pair): Field => ({ key: "diameter_m", label: "Diameter (m)", range });
  switch (kind) {
    case "start":
      return [PLACE, { key: "heading_deg", label: "From x (°)", range: [-360, 360] }];
    case "waypoints":
      return [
        PLACE,
        { key: "dwell_s", label: "Wait (s)", range: TIME_S, optional: true },
        { key: "departure_s", label: "Leave at (s)", range: TIME_S, optional: true },
      ];
    case "rocks":
      return [PLACE, diameter([0.01, 10]), { key: "height_m", label: "Height (m)", range: [0.01, 10] }];
    case "craters":
      return [PLACE, diameter([0.5, 15_000]), { key: "freshness", label: "Freshness", range: [0, 1] }];
    case "soils":
      return [PLACE, diameter([0.25, 100_000]), { key: "soil", label: "Soil", choices: setting.soils }];
    case "events":
      return eventFields(item, setting);
  }
}

// Returns what reads the value back: undefined if it is left empty.
function addControl(row: HTMLElement, field: Field, value: Value | undefined): () => Value | undefined {
  const { key: name, choices, form, range, optional } = field;
  const number = (shown: Value | undefined, [min, max]: Pair, ariaLabel: string): HTMLInputElement => {
    const limits = { min: String(min), max: String(max), step: "any", required: !optional };
    return add(row, "input", { type: "number", name, ariaLabel, value: String(shown ?? ""), ...limits });
  };
  if (choices) {
    const list = add(row, "select", { name });
    // A file may hold a value that is not among them, such as a wheel of another rover.
    const held = String(value ?? (optional ? "" : choices[0]));
    list.append(...[...new Set([...(optional ? [""] : []), ...choices, held])].map((choice) => new Option(choice)));
    list.value = held;
    return () => list.value || undefined;
  }
  if (form === "flag") {
    const box = add(row, "input", { type: "checkbox", name, checked: value === true });
    return () => box.checked || undefined;
  }
  if (form === "place") {
    const [x, y] = ["x", "y"].map((way, i) => number((value as Pair | undefined)?.[i], [-1e6, 1e6], way));
    // Half a place is none.
    if (optional) row.addEventListener("input", () => (x.required = y.required = x.value !== "" || y.value !== ""));
    return () => (x.value === "" && y.value === "" ? undefined : [Number(x.value), Number(y.value)]);
  }
  if (form === "paragraphs") {
    const area = add(row, "textarea", { name, rows: 3, value: String(value ?? "") });
    return () => area.value;
  }
  if (range) {
    const input = number(value, range, field.label);
    return () => (input.value === "" ? undefined : input.valueAsNumber);
  }
  const input = add(row, "input", { type: "text", name, value: String(value ?? ""), maxLength: 200 });
  return () => (optional && input.value === "" ? undefined : input.value);
}

// Fills `form` with the item's fields. A value that is refused stays in its field, and changes nothing.
export function showFields(form: HTMLElement, fields: Field[], item: Item, changed: (field: Field) => void): void {
  form.replaceChildren();
  for (const field of fields) {
    const row = add(form, "label", { className: "field" });
    add(row, "span", { textContent: field.label });
    const read = addControl(row, field, item[field.key]);
    row.addEventListener("change", () => {
      if (![...row.querySelectorAll("input")].every((input) => input.checkValidity())) return;
      item[field.key] = read();
      changed(field);
    });
  }
}
