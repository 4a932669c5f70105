import { useLayoutEffect, useRef, useState } from "react";

interface DrawingProps {
  /** What a screen reader says in its place. */
  label: string;
  draw: (width: number) => Element;
}

/** An SVG that is drawn again whenever its column changes width. */
export function Drawing({ label, draw }: DrawingProps) {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      setWidth(Math.floor(entry!.contentRect.width)),
    );
    observer.observe(holder.current!);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const drawn = draw(width);
    drawn.setAttribute("aria-hidden", "true");
    holder.current!.replaceChildren(drawn);
  }, [draw, width]);
  return <div ref={holder} className="drawing" role="img" aria-label={label} />;
}
