import { type ReactNode, useDeferredValue, useMemo } from "react";
import { selectionsOf } from "../../src/publish/search/disease-reader.ts";
import { counted } from "../../src/support/wording.ts";
import { type Association, associationOfLink, clinicalFirst, pairsOf } from "../parts/associations.ts";
import { Choice, NumberField } from "../parts/controls.tsx";
import { DiseaseFilter } from "../parts/disease-filter.tsx";
import { DiseaseLink } from "../parts/disease-name.tsx";
import { describeFilter } from "../parts/download.ts";
import { Forest } from "../parts/forest.tsx";
import { capitalised } from "../parts/format.ts";
import { Card, Empty, Notes } from "../parts/layout.tsx";
import { describeFiltered, describeHiding, describeLeftOut, describeUnread } from "../parts/left-out.ts";
import { describeAdjustments, describeLackOfLinks, PAIRS_ARE_CRUDE } from "../parts/link-wording.ts";
import { choiceOf, countOf, numberOf, type Settings, useAddress } from "../shell/address.ts";
import { type Explorer, useExplorer } from "../shell/explorer.ts";
import { Graph } from "./graph.tsx";

const ORDERS = { clinical: "Varied clinical findings", ratio: "Strongest", count: "Most patients" };
const ABOUT_LINKS =
  "A link means that patients with one disease went on to get the other clearly more often than others did.";
const ABOUT_PAIRS = "A pair is two diseases that are recorded together more often than by chance.";
const AROUND = "Around a disease";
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
  const [leastRatio, leastCount] = [numberOf(settings.ratio) ?? 0, countOf(settings.count) ?? 0];
  const passing = all.filter(({ ratio, count }) => ratio.value >= leastRatio && count >= leastCount);
  const order = choiceOf(settings.order, ORDERS);
  if (order === "count") return passing.sort((a, b) => b.count - a.count);
  return order === "ratio" ? passing : clinicalFirst(passing, Number(choiceOf<string>(settings.size, SIZES)), model);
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
  const limits = {
    ratio: "Ratio at least",
    count: `${hasLinks ? "Patient" : capitalised(ruleOptions.basket)}s at least`,
  };

  function whyNone(): string {
    const controls = {
      ...(diseasesOnly && { codes: "Diseases only" }),
      ...Object.fromEntries(Object.entries(limits).filter(([key]) => settled[key])),
    };
    const hiding = describeHiding(controls, noun, (keys) => {
      const relaxed = { ...settled, ...Object.fromEntries(keys.map((key) => [key, ""])) };
      return associationsFor(explorer, relaxed, diseasesOnly && !keys.includes("codes")).length;
    });
    const opening = settled.search ? `The model has no ${noun} with these diseases.` : "None is clear enough to show.";
    return (
      describeUnread(explorer.reader, settled.search) ||
      hiding ||
      `${opening} ${describeLeftOut(explorer.model, hasLinks ? "link" : "rule")}`
    );
  }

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
      <div className="card controls from-top">
        <DiseaseFilter label={AROUND} setting="search" />
        <NumberField label={limits.ratio} value={settings.ratio} onChange={(ratio) => change({ ratio })} />
        <NumberField label={limits.count} isWhole value={settings.count} onChange={(count) => change({ count })} />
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
        <Empty title={`No ${noun}s to draw`}>{whyNone()}</Empty>
      ) : (
        <>
          <Graph
            matching={matching}
            size={Number(choiceOf<string>(settled.size, SIZES))}
            noun={noun}
            filter={describeFilter({ search: AROUND, ...limits }, settled, diseasesOnly)}
          />
          <Card title="In figures" about={hasLinks ? describeAdjustments(links) : PAIRS_ARE_CRUDE}>
            <Forest name="network" associations={matching} labelOf={Ends} />
            {filtered && <Notes notes={[filtered]} />}
          </Card>
        </>
      )}
    </>
  );
}
