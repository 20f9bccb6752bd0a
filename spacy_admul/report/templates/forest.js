// Log ratios with their intervals. A row is { label, value, low, high, q, holds, series, href, title }.
// `sides` name the two directions. `mirrored` says that each is a group's own positive log ratio.

function forest(rows, frame, sides, mirrored) {
  const [pitch, top] = [24, 22];
  const labelWidth = widest(
    rows.map((row) => row.label),
    1.2 * frame.labelLimit,
  );
  const left = labelWidth + 16;
  const qWidth = widest(rows.map((row) => row.q)) + 16;
  const right = Math.max(left + (frame.labelLimit === Infinity ? 300 : MIN_PLOT_WIDTH), frame.width - qWidth);
  const width = right + qWidth;
  const reach = reachOf(rows, 0.5);
  const ticks = ticksFor(-reach, reach, right - left);
  const x = scale(ticks, left, right);
  const bottom = top + rows.length * pitch;

  const drawRow = (row, n) => {
    const y = top + (n + 0.5) * pitch;
    const fill = row.holds ? INK : FAINT;
    return linked(
      row,
      [0, y - pitch / 2, width, pitch],
      endLabel(fitted(row.label, labelWidth), labelWidth, y),
      interval(row, ticks, (value) => [x(value), y], fill),
      marker(x(row.value), y, row.series, !row.holds),
      endLabel(row.q, width - 2, y, { fill }),
    );
  };
  const room = frame.labelLimit === Infinity ? Infinity : width - x(0) - 36;
  return canvas(
    width,
    bottom + AXIS_HEIGHT,
    endLabel(`← ${fitted(sides[0], room)}`, x(0) - 6, 9, { fill: FAINT }),
    label(`${fitted(sides[1], room)} →`, x(0) + 6, 9, { fill: FAINT }),
    endLabel("q", width - 2, 9, { fill: FAINT, "font-style": "italic" }),
    bottomAxis(ticks, x, top, bottom, (tick) => String(mirrored ? Math.abs(tick) : tick).replace("-", "−")),
    rows.map(drawRow),
    middleLabel("log ratio (1 is twice the rate)", x(0), bottom + 28, { fill: FAINT }),
  );
}
