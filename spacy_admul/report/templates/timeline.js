// Rates over time. A line is a list of points { period, value, low, high, href, title }.

// Periods are written 1990s, 1990-1994, 1990, 1990-03 or 1990-03-21.
function timeOf(period) {
  const [, year, month = 1, day = 1] = /^(\d+)(?:-(\d\d)(?!\d)(?:-(\d\d))?)?/.exec(period);
  return Number(year) + (month - 1) / 12 + (day - 1) / 372;
}

function timeline(lines, frame, names) {
  const key = legend(names, frame, marker);
  const points = lines.flat();
  const top = key.height + 26;
  const bottom = top + Math.min(380, 0.72 * frame.width);
  const ticks = ticksFor(0, reachOf(points), bottom - top);
  const y = scale(ticks, bottom, top);
  const left = widest(ticks.map(String)) + 8;
  const periods = [...new Set(points.map((point) => point.period))].sort((a, b) => timeOf(a) - timeOf(b));
  const periodWidth = widest(periods);
  const inset = periodWidth / 2 + 8;
  const times = [timeOf(periods[0]), timeOf(periods.at(-1))];
  const along = scale(times, left + inset, frame.width - inset);
  const x = (period) => (periods.length > 1 ? along(timeOf(period)) : (left + frame.width) / 2);

  let free = -Infinity;
  const drawPeriod = (period) => {
    if (x(period) < free) return null;
    free = x(period) + periodWidth + 12;
    return [
      rule(x(period), bottom, x(period), bottom + 4, FAINT),
      middleLabel(period, x(period), bottom + 14, { fill: FAINT }),
    ];
  };
  const drawLine = (line, series) => {
    // Lines stand a little apart, so that their intervals don't hide each other.
    const at = (point) => x(point.period) + 4 * (series - (lines.length - 1) / 2);
    const stroke = colour(series);
    const d = line.map((point, n) =>
      point.value === null
        ? ""
        : `${line[n - 1]?.value == null ? "M" : "L"}${at(point).toFixed(2)} ${y(point.value).toFixed(2)}`,
    );
    const drawPoint = (point) =>
      linked(
        point,
        [at(point) - 8, y(point.value) - 8, 16, 16],
        interval(point, ticks, (value) => [at(point), y(value)], stroke),
        marker(at(point), y(point.value), series, point.low == null),
      );
    const path = shape("path", { d: d.join(""), fill: "none", stroke, "stroke-width": 1.75 });
    return [path, line.filter((point) => point.value !== null).map(drawPoint)];
  };
  const drawTick = (tick) => [
    rule(left, y(tick), frame.width, y(tick), tick ? RULE : FAINT),
    endLabel(String(tick), left - 6, y(tick), { fill: FAINT }),
  ];
  const unit = label("per 1,000 words", 0, top - 18, { fill: FAINT });
  return canvas(
    frame.width,
    bottom + 24,
    key.nodes,
    unit,
    ticks.map(drawTick),
    periods.map(drawPeriod),
    lines.map(drawLine),
  );
}
