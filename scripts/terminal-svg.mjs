// Lines of a terminal as a static SVG. It has no style sheet, script or font of its own, so it shows wherever images do.
const COLUMNS = 88;
const CHAR_WIDTH = 8.4;
const LINE_HEIGHT = 20;
const MARGIN = 20;
const FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const TONES = {
  plain: 'fill="#c9d1d9"',
  dim: 'fill="#9198a1"',
  heading: 'fill="#ffffff" font-weight="bold"',
  stop: 'fill="#ffa198"',
};

/** XML cannot hold control characters even as references. */
const escaped = (text) => text.replace(/\p{Cc}/gu, '\uFFFD').replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const wrapped = (text, width) => text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, 'gsu')) ?? [''];

/** A line is `{ text, tone, indent }`. Each row is given its width, so that it fits whichever font the viewer has. */
export function draw(title, lines) {
  const rows = lines.flatMap(({ text, tone = 'plain', indent = 0 }) =>
    wrapped(text, COLUMNS - indent).map((row) => ({ row, tone, indent })),
  );
  const width = Math.round(COLUMNS * CHAR_WIDTH) + 2 * MARGIN;
  const height = rows.length * LINE_HEIGHT + 2 * MARGIN;
  const texts = rows.flatMap(({ row, tone, indent }, index) => {
    const place = `x="${Math.round(MARGIN + indent * CHAR_WIDTH)}" y="${MARGIN + 15 + index * LINE_HEIGHT}"`;
    const length = Math.round([...row].length * CHAR_WIDTH);
    return row ? `  <text ${place} textLength="${length}" ${TONES[tone]}>${escaped(row)}</text>` : [];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}" font-size="14">`,
    `  <title>${escaped(title)}</title>`,
    `  <rect width="${width}" height="${height}" rx="8" fill="#161b22"/>`,
    ...texts,
    '</svg>\n',
  ].join('\n');
}
