import { type ReactNode, useMemo, useRef } from "react";
import { counted } from "../../src/support/wording.ts";
import type { Association } from "../parts/associations.ts";
import { Button } from "../parts/controls.tsx";
import { download, fileName } from "../parts/download.ts";
import { Card, Scroller } from "../parts/layout.tsx";
import { useWidth } from "../parts/use-width.ts";
import { useExplorer } from "../shell/explorer.ts";
import { useKept } from "../shell/kept.ts";
import { Drawing } from "./drawing.tsx";
import { graphmlOf, pngOf, svgOf } from "./exports.ts";
import { pictureOf } from "./picture.ts";

const ZOOM_STEP = 1.4;
const MOST_ZOOM = 2.5;

function describeLines(drawn: Association[]): string {
  if (!drawn[0].link) return "A line joins diseases recorded together; the thicker, the higher the odds ratio.";
  const dashes = drawn.some(({ link }) => link?.onset === "same-stay")
    ? " A dashed one arose within the same stay."
    : "";
  return `An arrow points to the later disease; the thicker, the higher the risk ratio.${dashes}`;
}

interface GraphProps {
  matching: Association[];
  /** How many of them are drawn. */
  size: number;
  noun: string;
  filter: string;
}

/** The drawing, with its zoom and the files that it saves as. */
export function Graph({ matching, size, noun, filter }: GraphProps): ReactNode {
  const { model } = useExplorer();
  const isSynthetic = model.provenance.synthetic;
  const [room, width] = useWidth();
  const drawing = useRef<SVGSVGElement>(null);
  const [chosenZoom, setZoom] = useKept("zoom", 0);
  const total = counted(matching.length, noun);
  const title = matching.length > size ? `${size} of ${total}` : total;
  const picture = useMemo(() => {
    const drawn = matching.slice(0, size);
    const caption = [
      `${title}.`,
      describeLines(drawn),
      filter && `Filter: ${filter}.`,
      isSynthetic ? "Synthetic data." : "",
    ];
    return width > 0 && pictureOf(drawn, width, caption.filter(Boolean));
  }, [matching, size, width, title, filter, isSynthetic]);
  const fitting = picture ? Math.min(1, width / picture.size.x) : 1;
  const zoom = Math.max(chosenZoom, fitting);
  const saveAs = (format: string, fileOf: (svg: SVGSVGElement) => Blob | Promise<Blob>): ReactNode => (
    <Button
      label={`Save as ${format}`}
      onClick={async () =>
        drawing.current &&
        download(fileName(model, "network", filter, format.toLowerCase()), await fileOf(drawing.current))
      }
    >
      {format}
    </Button>
  );
  return (
    <Card
      title={title}
      about={`Point at a disease to pick out its ${noun}s, or open it. GraphML holds every ${noun} that matches.`}
      actions={
        <>
          <Button label="Zoom out" disabled={zoom === fitting} onClick={() => setZoom(zoom / ZOOM_STEP)}>
            −
          </Button>
          <Button label="Zoom in" disabled={zoom >= MOST_ZOOM} onClick={() => setZoom(zoom * ZOOM_STEP)}>
            +
          </Button>
          <Button disabled={zoom === fitting} onClick={() => setZoom(0)}>
            Fit
          </Button>
          {saveAs("PNG", pngOf)}
          {saveAs("SVG", svgOf)}
          {saveAs("GraphML", () => graphmlOf(matching, { filter, isSynthetic }))}
        </>
      }
    >
      <div className="network">
        <Scroller ref={room}>{picture && <Drawing picture={picture} zoom={zoom} ref={drawing} />}</Scroller>
      </div>
    </Card>
  );
}
