// Zooming and panning. Scrolling is the browser's own.

const MIN_SCALE = 0.005;
const MAX_SCALE = 3;
/** A wide graph shrinks to fit by itself, but not so far that its text is lost. */
const MIN_AUTOMATIC_SCALE = 0.9;

export class Viewport {
  private svg: SVGSVGElement | undefined;
  /** The scale that the user chose, if any. */
  private chosenScale: number | "fit" | undefined;
  /** What stays in sight when the panel changes size. */
  private followed: Element | undefined;

  constructor(private readonly element: HTMLElement) {
    new ResizeObserver(() => {
      this.resize();
      this.follow(this.followed);
    }).observe(element);
    element.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.zoomBy(Math.exp(-event.deltaY / 400), event);
      },
      { passive: false },
    );
    element.addEventListener("pointerdown", (event) => {
      const onBackground = event.target === this.svg;
      if (event.button === 0 && onBackground) element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (element.hasPointerCapture(event.pointerId)) element.scrollBy(-event.movementX, -event.movementY);
    });
  }

  show(svg: SVGSVGElement | undefined): void {
    const { scrollLeft, scrollTop } = this.element;
    this.svg = svg;
    this.element.replaceChildren(...(svg ? [svg] : []));
    this.resize();
    this.element.scrollTo(scrollLeft, scrollTop);
  }

  resetZoom(): void {
    this.chosenScale = undefined;
  }

  fit(): void {
    this.chosenScale = "fit";
    this.resize();
  }

  /** Centres a block, unless all of it is in sight. */
  follow(block: Element | undefined): void {
    this.followed = block;
    if (!block) return;
    const [panel, box] = [this.element.getBoundingClientRect(), block.getBoundingClientRect()];
    const [left, top] = [box.left - panel.left, box.top - panel.top];
    const [spareWidth, spareHeight] = [this.element.clientWidth - box.width, this.element.clientHeight - box.height];
    if (left >= 0 && left <= spareWidth && top >= 0 && top <= spareHeight) return;
    this.element.scrollBy(left - Math.max(0, spareWidth / 2), top - Math.max(0, spareHeight / 2));
  }

  /** Zooms about the pointer, or else the middle of the panel. */
  zoomBy(factor: number, pointer?: MouseEvent): void {
    if (!this.svg) return;
    const panel = this.element.getBoundingClientRect();
    const x = pointer?.clientX ?? panel.left + panel.width / 2;
    const y = pointer?.clientY ?? panel.top + panel.height / 2;
    const before = this.svg.getBoundingClientRect();
    this.chosenScale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.scale(this.svg) * factor));
    this.resize();
    const after = this.svg.getBoundingClientRect();
    const growth = after.width / before.width;
    this.element.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
  }

  private scale(svg: SVGSVGElement): number {
    const { width, height } = svg.viewBox.baseVal;
    const fitsWidth = Math.min(1, this.element.clientWidth / width);
    if (this.chosenScale === "fit") return Math.min(fitsWidth, this.element.clientHeight / height);
    return this.chosenScale ?? Math.max(MIN_AUTOMATIC_SCALE, fitsWidth);
  }

  private resize(): void {
    if (!this.svg) return;
    const scale = this.scale(this.svg);
    const { width, height } = this.svg.viewBox.baseVal;
    this.svg.setAttribute("width", String(Math.floor(width * scale)));
    this.svg.setAttribute("height", String(Math.floor(height * scale)));
  }
}
