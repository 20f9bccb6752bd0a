// Rates as a grid, for more groups than bars could show. A row is { label, cells }, and a cell
// { value, href, title }. Each column is shaded by itself, so that rare domains show their pattern.

function heatmap(columns, rows, frame) {
  const pitch = 23;
  const labelWidth = widest(
    rows.map((row) => row.label),
    frame.labelLimit,
  );
  const left = labelWidth + 10;
  const figures = widest(rows.flatMap((row) => row.cells.map((cell) => rateText(cell.value)))) + 10;
  const headings = columns.map((name) => fitted(name, frame.labelLimit));
  const headingWidth = widest(headings);
  const isLevel = (frame.width - left) / columns.length >= headingWidth + 6;
  const overhang = isLevel ? 0 : Math.max(0, 0.77 * headingWidth - figures / 2);
  const step = Math.max(figures, Math.min(110, (frame.width - left - overhang) / columns.length));
  const top = isLevel ? 22 : 0.65 * headingWidth + 20;
  const highest = columns.map((_, column) => greatest(rows.map((row) => row.cells[column].value)));

  const drawHeading = (text, column) => {
    const [x, y] = [left + (column + 0.5) * step, top - 11];
    return isLevel
      ? middleLabel(text, x, y)
      : label(text, 0, 0, { transform: `translate(${x} ${y + 3}) rotate(-40)` });
  };
  const drawRow = (row, n) => {
    const y = top + n * pitch;
    const cells = row.cells.map((cell, column) => {
      const [x, width, height] = [left + column * step, step - 2, pitch - 2];
      const strength = cell.value ? 0.04 + 0.6 * (cell.value / highest[column]) ** 2 : 0;
      return linked(
        cell,
        [x, y, width, height],
        shape("rect", { x, y, width, height, fill: colour(), "fill-opacity": strength }),
        middleLabel(rateText(cell.value), x + width / 2, y + height / 2, { fill: cell.value ? INK : FAINT }),
      );
    });
    return [endLabel(fitted(row.label, labelWidth), labelWidth, y + pitch / 2 - 1), cells];
  };
  const width = left + columns.length * step + overhang;
  return canvas(width, top + rows.length * pitch, headings.map(drawHeading), rows.map(drawRow));
}
