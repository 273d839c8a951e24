// Squarified treemap layout (Bruls, Huizing and van Wijk, 2000).

/** A box `{item, x, y, width, height}` for each item, its area in proportion to `item.size`. */
function squarify(items, area) {
  const pending = [...items].sort((a, b) => b.size - a.size);
  const scale = (area.width * area.height) / sum(items, (item) => item.size);
  const boxes = [];
  let { x, y, width, height } = area;
  while (pending.length) {
    const side = Math.min(width, height);
    const row = pending.splice(0, bestRowLength(pending, side, scale));
    const thickness = (sum(row, (item) => item.size) * scale) / side;
    const isColumn = width >= height;
    let offset = 0;
    for (const item of row) {
      const length = (item.size * scale) / thickness;
      boxes.push(isColumn
        ? { item, x, y: y + offset, width: thickness, height: length }
        : { item, x: x + offset, y, width: length, height: thickness });
      offset += length;
    }
    if (isColumn) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return boxes;
}

/** A row grows for as long as that makes its worst box squarer. */
function bestRowLength(items, side, scale) {
  let [total, best] = [0, Infinity];
  for (const [taken, item] of items.entries()) {
    total += item.size * scale;
    const square = (total / side) ** 2;
    const worst = Math.max((items[0].size * scale) / square, square / (item.size * scale));
    if (worst > best) return taken;
    best = worst;
  }
  return items.length;
}
