// Rates as bars, with their intervals. A row is { label, bars }, and a bar
// { value, low, high, series, href, title }. `names` are those of the series.

function barChart(rows, frame, names = []) {
  const swatch = (x, y, series) =>
    shape("rect", { x: x - 5, y: y - 5, width: 11, height: 11, fill: colour(series) });
  const key = legend(names, frame, swatch);
  const bars = rows.flatMap((row) => row.bars);
  const [pitch, gap] = names.length > 1 ? [14, 8] : [20, 4];
  const labelWidth = widest(
    rows.map((row) => row.label),
    frame.labelLimit,
  );
  const left = labelWidth + 10;
  const valueWidth = widest(bars.map((bar) => rateText(bar.value))) + 14;
  const right = Math.max(
    left + (frame.labelLimit === Infinity ? 300 : MIN_PLOT_WIDTH),
    frame.width - valueWidth,
  );
  const ticks = ticksFor(0, reachOf(bars), right - left);
  const x = scale(ticks, left, right);

  let y = key.height + gap / 2;
  const drawBar = (bar) => {
    const middle = (y += pitch) - pitch / 2;
    const [height, fill] = [pitch - (pitch > 14 ? 5 : 2), colour(bar.series)];
    return linked(
      bar,
      [0, y - pitch, right + valueWidth, pitch],
      shape("rect", { x: left, y: middle - height / 2, width: x(bar.value ?? 0) - left, height, fill }),
      interval(bar, ticks, (value) => [x(value), middle], INK),
      endLabel(rateText(bar.value), right + valueWidth - 2, middle),
    );
  };
  const drawn = rows.map((row) => {
    const name = endLabel(fitted(row.label, labelWidth), labelWidth, y + (pitch * row.bars.length) / 2);
    const nodes = [row.bars.map(drawBar), name];
    y += gap;
    return nodes;
  });
  const unit = middleLabel("per 1,000 words", (left + right) / 2, y + 28, { fill: FAINT });
  return canvas(
    right + valueWidth,
    y + AXIS_HEIGHT,
    key.nodes,
    bottomAxis(ticks, x, key.height, y),
    drawn,
    unit,
  );
}
