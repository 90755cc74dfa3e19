// Turns a layout into SVG. Text from the file only ever becomes text nodes.
import { type Arrow, type Box, type Font, type Layout, PADDING } from "./layout";

export interface Drawing {
  svg: SVGSVGElement;
  blocks: Map<string, SVGElement>;
}

/** The font that the style sheet gives to blocks, which is the editor's. */
export function measureFont(): Font {
  const sample = svgElement("text", {}, "0".repeat(100));
  const svg = document.body.appendChild(svgElement("svg", {}, sample));
  const font = {
    characterWidth: sample.getComputedTextLength() / 100,
    lineHeight: Math.round(parseFloat(getComputedStyle(sample).fontSize) * 1.4),
  };
  svg.remove();
  return font;
}

export function draw(layout: Layout, font: Font, goTo: (block: string) => void): Drawing {
  const blocks = new Map(layout.boxes.map((box) => [box.id, drawBlock(box, font, goTo)]));
  const svg = svgElement(
    "svg",
    { viewBox: `0 0 ${layout.width} ${layout.height}` },
    svgElement("defs", {}, arrowHead("forward"), arrowHead("back"), arrowHead("conflict")),
    ...layout.arrows.map(drawArrow),
    ...blocks.values(),
  );
  return { svg, blocks };
}

function drawBlock(box: Box, font: Font, goTo: (block: string) => void): SVGElement {
  const { width, height } = box;
  const header = font.lineHeight + PADDING;
  const block = svgElement(
    "g",
    { class: "block", transform: `translate(${box.left} ${box.top})`, tabindex: 0, role: "link", "aria-label": box.label },
    svgElement("rect", { class: "fill", width, height, rx: 4 }),
    svgElement("rect", { class: "header", width, height: header, rx: 4 }),
    svgElement("rect", { class: "outline", width, height, rx: 4 }),
    svgElement("text", { class: "label", x: PADDING, y: header / 2 }, box.label),
    ...box.lines.map((line, index) =>
      svgElement("text", { x: PADDING, y: header + PADDING / 2 + (index + 0.5) * font.lineHeight }, ...colour(line)),
    ),
  );
  block.addEventListener("click", () => {
    goTo(box.id);
  });
  block.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") goTo(box.id);
  });
  return block;
}

/** Picks out references and opcodes. A web view cannot use the editor's grammar or token colours. */
function colour(line: string): (SVGElement | string)[] {
  return line.split(/([%$@][-\w.]+|\b[a-z]?\d?[A-Z]\w*)/).map((text, index) => {
    if (index % 2 === 0) return text;
    const kind = text.startsWith("%bb.") ? "target" : /^[%$@]/.test(text) ? "value" : "opcode";
    return svgElement("tspan", { class: kind }, text);
  });
}

function drawArrow({ points, kind, label }: Arrow): SVGElement {
  // Each inner point is the control point of a curve that ends halfway to the next.
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return svgElement(
    "g",
    { class: `edge ${kind}` },
    svgElement("path", { d: steps.join(" "), "marker-end": `url(#${kind})` }),
    ...(label ? [svgElement("text", { x: label.x, y: label.y }, label.text)] : []),
  );
}

function arrowHead(id: Arrow["kind"]): SVGElement {
  return svgElement(
    "marker",
    { id, class: id, viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 6, markerHeight: 6, orient: "auto" },
    svgElement("path", { d: "M0 0 L10 5 L0 10 z" }),
  );
}

function svgElement<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}
