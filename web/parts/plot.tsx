import type * as Plot from "@observablehq/plot";
import { type ReactNode, useEffect } from "react";
import { useWidth } from "./use-width.ts";

export type Library = typeof import("./plot-library.ts");
export type Figure = ReturnType<typeof Plot.plot>;

/** Room for ticks in per cent, and for a label on each axis. */
export const MARGINS = { marginLeft: 44, marginTop: 28, marginBottom: 38 };

interface PlotProps {
  /** Must keep its identity for as long as the plot is to stay as it is. */
  draw(library: Library, width: number): Element[];
  height: number;
  label: string;
  /** Milliseconds to wait, in case another change follows. */
  delay?: number;
}

/** Drawn after the rest of the view is on the screen, by a library that is not run until then. */
export function LaterPlot({ draw, height, label, delay }: PlotProps): ReactNode {
  const [room, width] = useWidth();
  useEffect(() => {
    if (width === 0) return;
    const timer = setTimeout(async () => {
      const library = await import("./plot-library.ts");
      room.current?.replaceChildren(...draw(library, width));
    }, delay);
    return () => clearTimeout(timer);
  }, [draw, room, width, delay]);
  return (
    <div role="img" aria-label={label}>
      <div className="plot" ref={room} style={{ height }} aria-hidden />
    </div>
  );
}
