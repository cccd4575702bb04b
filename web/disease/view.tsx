import { type ReactNode, use } from "react";
import { notesOnLinks } from "../../src/links/wording.ts";
import type { PublicDisease, PublicModel } from "../../src/publish/public-model.ts";
import { asTyped } from "../../src/publish/search/typed-list.ts";
import { SMALLEST_GROUP } from "../../src/support/small-counts.ts";
import { counted } from "../../src/support/wording.ts";
import { type Association, associationOfLink, pairsOf } from "../parts/associations.ts";
import { ChapterDot, DiseaseLink, DiseaseName } from "../parts/disease-name.tsx";
import { DiseasePicker } from "../parts/disease-picker.tsx";
import { endOfScale, Forest } from "../parts/forest.tsx";
import { formatCount, formatShare } from "../parts/format.ts";
import { Card, Empty, Notes } from "../parts/layout.tsx";
import { describeFiltered, describeLeftOut } from "../parts/left-out.ts";
import { describeAdjustments, describeLackOfLinks, PAIRS_ARE_CRUDE } from "../parts/link-wording.ts";
import { useAddress } from "../shell/address.ts";
import { AdditionsContext, useExplorer } from "../shell/explorer.ts";
import { Profiles } from "./profiles.tsx";

const COMMONEST = 30;

function Commonest(): ReactNode {
  const { model, reader } = useExplorer();
  const { diseasesOnly } = useAddress();
  const all = reader.suggest("").map(({ disease }) => model.diseases[disease]);
  const found = all.filter(({ isDisease }) => isDisease || !diseasesOnly).slice(0, COMMONEST);
  if (found.length === 0)
    return (
      <Empty title="No diseases to show">
        {describeFiltered(all.length, "item") ||
          `No code has ${SMALLEST_GROUP} patients. ${describeLeftOut(model, "code")}`}
      </Empty>
    );
  return (
    <Card title="The commonest" about="By the number of patients who ever had each.">
      <ul className="commonest">
        {found.map((disease) => (
          <li key={disease.code}>
            <ChapterDot chapter={disease.chapter} />
            <DiseaseLink disease={disease} />
            <small>{formatCount(disease.patients)}</small>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Summary({ disease }: { disease: PublicDisease }): ReactNode {
  const { provenance } = useExplorer().model;
  const everyone = provenance.cohort.patients ?? Number.NaN;
  const { linkTo } = useAddress();
  const { code, chapter, patients } = disease;
  return (
    <div>
      <h1>
        <DiseaseName disease={disease} />
      </h1>
      <p className="facts">
        {chapter && (
          <span>
            <ChapterDot chapter={chapter} /> {chapter}
          </span>
        )}
        <span>{`${counted(patients, "patient")}, ${formatShare(patients / everyone)} of all`}</span>
        <a href={linkTo("network", { search: asTyped(code) })}>Its network</a>
        <a href={linkTo("rules", { search: asTyped(code) })}>Its rules</a>
      </p>
    </div>
  );
}

/** Under this many patients, a link would need a quarter of them as cases. */
const FEW_PATIENTS = 4 * SMALLEST_GROUP;

const describeRarity = ({ patients }: PublicDisease): string => `Only ${counted(patients, "patient")} had it.`;

function whyNoLink(model: PublicModel, disease: PublicDisease): string {
  const opening = disease.patients < FEW_PATIENTS ? describeRarity(disease) : "No link was established here.";
  return `${opening} ${describeLeftOut(model, "link")} That does not show that there is none.`;
}

function whyNoPair(model: PublicModel, disease: PublicDisease): string {
  const { starts, items, counts } = model.rules;
  const item = model.diseases.indexOf(disease);
  const isPair = (_: number, rule: number): boolean =>
    starts[rule + 1] - starts[rule] === 2 && items.subarray(starts[rule], starts[rule + 1]).includes(item);
  const opening = counts.some(isPair)
    ? "The rules that pair it with another disease could all be chance."
    : disease.patients < Math.max(FEW_PATIENTS, model.ruleOptions.minCount)
      ? describeRarity(disease)
      : "No pair with it reaches the thresholds.";
  return `${opening} ${describeLeftOut(model, "rule")}`;
}

function Associations({ disease }: { disease: PublicDisease }): ReactNode {
  const explorer = useExplorer();
  const { diseasesOnly } = useAddress();
  const { diseases, links, profiles } = explorer.model;
  const index = diseases.indexOf(disease);
  const pairs = pairsOf(explorer.model, (a, b) => a === index || b === index);
  const linksAt = (end: "from" | "to"): Association[] =>
    links.links.filter((link) => link[end] === disease.code).map((link) => associationOfLink(explorer, link));
  const otherOf = ({ from, to }: Association): PublicDisease => (from === disease ? to : from);

  const isShown = (each: Association): boolean => !diseasesOnly || otherOf(each).isDisease;
  const most = endOfScale([...linksAt("to"), ...linksAt("from")].filter(isShown));

  function forestOf(name: string, all: Association[], whyNone: typeof whyNoLink): ReactNode {
    const associations = all
      .filter(isShown)
      .toSorted((a, b) => Number(a.kind !== "clinical") - Number(b.kind !== "clinical"));
    const filtered = describeFiltered(all.length - associations.length, "association");
    if (associations.length === 0)
      return <Empty title="None to show">{filtered || whyNone(explorer.model, disease)}</Empty>;
    return (
      <>
        <Forest
          name={`${name} ${disease.code}`}
          most={associations[0].link && most}
          associations={associations}
          labelOf={(each) => <DiseaseLink disease={otherOf(each)} />}
        />
        {filtered && <Notes notes={[filtered]} />}
      </>
    );
  }

  const adjusted = describeAdjustments(links);
  return (
    <>
      {links.links.length === 0 && (
        <Notes
          notes={[`${describeLackOfLinks(explorer.model)}, so what leads to it and what follows it cannot be shown.`]}
        />
      )}
      <div className="columns">
        {links.links.length > 0 && (
          <>
            <Card title="What leads to it" about={`Patients with these went on to get it more often. ${adjusted}`}>
              {forestOf("to", linksAt("to"), whyNoLink)}
            </Card>
            <Card title="What follows it" about={`Patients with it went on to get these more often. ${adjusted}`}>
              {forestOf("from", linksAt("from"), whyNoLink)}
            </Card>
          </>
        )}
        <Card title="What goes with it" about={`Recorded together, in any order. ${PAIRS_ARE_CRUDE}`}>
          {forestOf("with", pairs, whyNoPair)}
        </Card>
        {profiles.length > 0 && <Profiles disease={disease} />}
      </div>
      {links.links.length > 0 && <Notes notes={notesOnLinks(links)} />}
      {profiles.length === 0 && <Notes notes={["The records have no sexes or ages to compare, or too few."]} />}
    </>
  );
}

export function DiseaseView(): ReactNode {
  const { diseaseOf, model } = useExplorer();
  const { settings, linkTo } = useAddress();
  const { besideDisease } = use(AdditionsContext);
  const disease = diseaseOf.get(settings.code);
  return (
    <>
      <div className="view-head">
        {disease ? (
          <Summary disease={disease} />
        ) : (
          <div>
            <h1>Look up a disease</h1>
            <p className="about">See what leads to it, what follows it, what goes with it and who has it.</p>
          </div>
        )}
        <DiseasePicker label="Find a disease" onPick={([code]) => location.assign(linkTo("disease", { code }))} />
      </div>
      {!disease && settings.code && (
        <p className="note warning">
          This model shows no disease “{settings.code}”. {describeLeftOut(model, "code")}
        </p>
      )}
      {disease && besideDisease?.(disease)}
      {disease ? <Associations key={disease.code} disease={disease} /> : <Commonest />}
    </>
  );
}
