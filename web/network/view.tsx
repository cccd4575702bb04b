import { type ReactNode, useDeferredValue, useMemo, useRef } from "react";
import { selectionsOf } from "../../src/publish/search/disease-filter.ts";
import { counted } from "../../src/support/wording.ts";
import { type Association, associationOfLink, clinicalFirst, pairsOf } from "../parts/associations.ts";
import { Button, Choice, Field } from "../parts/controls.tsx";
import { DiseaseLink } from "../parts/disease-name.tsx";
import { download } from "../parts/download.ts";
import { Forest } from "../parts/forest.tsx";
import { capitalised } from "../parts/format.ts";
import { Card, Empty, Notes } from "../parts/layout.tsx";
import { describeFiltered, describeLeftOut } from "../parts/left-out.ts";
import { describeAdjustments, describeLackOfLinks, PAIRS_ARE_CRUDE } from "../parts/link-wording.ts";
import { useWidth } from "../parts/use-width.ts";
import { choiceOf, numberOf, type Settings, useAddress } from "../shell/address.ts";
import { type Explorer, useExplorer } from "../shell/explorer.ts";
import { Drawing } from "./drawing.tsx";
import { graphmlOf, pngOf, svgOf } from "./exports.ts";
import { pictureOf } from "./picture.ts";

const ORDERS = { clinical: "Varied clinical findings", ratio: "Strongest", count: "Most patients" };
const ABOUT_LINKS =
  "A link means that patients with one disease went on to get the other clearly more often than others did.";
const ABOUT_PAIRS = "A pair is two diseases that are recorded together more often than by chance.";
const SIZES = { 30: "30", 60: "60", 120: "120" };

/** The links that the settings ask for or, in a model with none, the pairs. */
function associationsFor(explorer: Explorer, settings: Settings, diseasesOnly: boolean): Association[] {
  const { search } = settings;
  const { model, findLinks } = explorer;
  const wanted = selectionsOf(model, search);
  const isWantedPair = (a: number, b: number): boolean =>
    wanted.every((selection) => selection[a] || selection[b]) &&
    (!diseasesOnly || (model.diseases[a].isDisease && model.diseases[b].isDisease));
  const all =
    model.links.links.length > 0
      ? findLinks({ search, diseasesOnly }).map((link) => associationOfLink(explorer, link))
      : pairsOf(model, isWantedPair);
  const [leastRatio, leastCount] = [numberOf(settings.ratio) ?? 0, numberOf(settings.count) ?? 0];
  const passing = all.filter(({ ratio, count }) => ratio.value >= leastRatio && count >= leastCount);
  const order = choiceOf(settings.order, ORDERS);
  if (order === "count") return passing.sort((a, b) => b.count - a.count);
  return order === "ratio" ? passing : clinicalFirst(passing, Number(choiceOf<string>(settings.size, SIZES)), model);
}

function Graph({ matching, size, noun }: { matching: Association[]; size: number; noun: string }): ReactNode {
  const [room, width] = useWidth();
  const drawing = useRef<SVGSVGElement>(null);
  const picture = useMemo(() => width > 0 && pictureOf(matching.slice(0, size), width), [matching, size, width]);
  const saveAs = (format: string, fileOf: (svg: SVGSVGElement) => Blob | Promise<Blob>): ReactNode => (
    <Button
      label={`Save as ${format}`}
      onClick={async () =>
        drawing.current && download(`network.${format.toLowerCase()}`, await fileOf(drawing.current))
      }
    >
      {format}
    </Button>
  );
  const total = counted(matching.length, noun);
  return (
    <Card
      title={matching.length > size ? `${size} of ${total}` : total}
      about={`Point at a disease to pick out its ${noun}s, or open it. GraphML holds every ${noun} that matches.${picture && picture.size.x > width ? " Scroll sideways for the rest." : ""}`}
      actions={
        <>
          {saveAs("PNG", pngOf)}
          {saveAs("SVG", svgOf)}
          {saveAs("GraphML", () => graphmlOf(matching))}
        </>
      }
    >
      <div className="scroller network" ref={room}>
        {picture && <Drawing picture={picture} ref={drawing} />}
      </div>
    </Card>
  );
}

function Ends({ from, to, link }: Association): ReactNode {
  return (
    <>
      <DiseaseLink disease={from} /> <span className="joiner">{link ? "→" : "with"}</span> <DiseaseLink disease={to} />
    </>
  );
}

export function NetworkView(): ReactNode {
  const explorer = useExplorer();
  const { settings, diseasesOnly, change } = useAddress();
  const settled = useDeferredValue(settings);
  const matching = useMemo(() => associationsFor(explorer, settled, diseasesOnly), [explorer, settled, diseasesOnly]);
  const { links, ruleOptions, withheld } = explorer.model;
  const hasLinks = links.links.length > 0;
  const noun = hasLinks ? "link" : "pair";
  const all = useMemo(() => associationsFor(explorer, settled, false), [explorer, settled]);
  const filtered = describeFiltered(all.length - matching.length, noun);
  const isFiltered = Boolean(settings.search || settings.ratio || settings.count);
  return (
    <>
      <div className="view-head">
        <div>
          <h1>{hasLinks ? "Which diseases follow which" : "Which diseases go together"}</h1>
          <p className="about">
            {hasLinks ? ABOUT_LINKS : ABOUT_PAIRS}
            {withheld.links > 0 && ` Withheld for privacy: ${counted(withheld.links, "further link")}.`}
          </p>
        </div>
      </div>
      {!hasLinks && <Notes notes={[`${describeLackOfLinks(explorer.model)}, so this network has no arrows.`]} />}
      {hasLinks && <Notes notes={links.cautions ?? []} />}
      <div className="card controls">
        <Field
          label="Around a disease"
          type="search"
          placeholder="Name or code"
          value={settings.search}
          onChange={(search) => change({ search })}
        />
        <Field
          label="Ratio at least"
          type="number"
          min={1}
          step="any"
          value={settings.ratio}
          onChange={(ratio) => change({ ratio })}
        />
        <Field
          label={`${hasLinks ? "Patient" : capitalised(ruleOptions.basket)}s at least`}
          type="number"
          min={0}
          value={settings.count}
          onChange={(count) => change({ count })}
        />
        <Choice
          label="Begin with"
          choices={ORDERS}
          value={choiceOf(settings.order, ORDERS)}
          onChange={(order) => change({ order })}
        />
        <Choice
          label={`${capitalised(noun)}s drawn`}
          choices={SIZES}
          value={choiceOf<string>(settings.size, SIZES)}
          onChange={(size) => change({ size })}
        />
      </div>
      {matching.length === 0 ? (
        <Empty title={`No ${noun}s to draw`}>
          {filtered ||
            (isFiltered ? "None matches. Try another disease, or lower limits." : "None is clear enough to show.")}{" "}
          {describeLeftOut(explorer.model, hasLinks ? "link" : "rule")}
        </Empty>
      ) : (
        <>
          <Graph matching={matching} size={Number(choiceOf<string>(settled.size, SIZES))} noun={noun} />
          <Card title="In figures" about={hasLinks ? describeAdjustments(links) : PAIRS_ARE_CRUDE}>
            <Forest associations={matching} labelOf={Ends} />
            {filtered && <Notes notes={[filtered]} />}
          </Card>
        </>
      )}
    </>
  );
}
