import type { ReactNode } from "react";
import { notesOnLinks } from "../../src/links/wording.ts";
import { describeWithheld, type PublicDisease } from "../../src/publish/public-model.ts";
import { counted } from "../../src/support/wording.ts";
import { type Association, associationOfLink, pairsOf } from "../parts/associations.ts";
import { ChapterDot, DiseaseLink, DiseaseName } from "../parts/disease-name.tsx";
import { DiseasePicker } from "../parts/disease-picker.tsx";
import { Forest } from "../parts/forest.tsx";
import { formatCount, formatShare, formatWeight } from "../parts/format.ts";
import { Card, Empty, Notes } from "../parts/layout.tsx";
import { describeFiltered, describeLeftOut } from "../parts/left-out.ts";
import { describeAdjustments, describeLackOfLinks, PAIRS_ARE_CRUDE } from "../parts/link-wording.ts";
import { useAddress } from "../shell/address.ts";
import { useExplorer } from "../shell/explorer.ts";
import { Profiles } from "./profiles.tsx";

const COMMONEST = 30;

function Commonest(): ReactNode {
  const { model, search } = useExplorer();
  const found = search("", { limit: COMMONEST, diseasesOnly: useAddress().diseasesOnly });
  if (found.length === 0) return <Empty title="No diseases to show">{describeWithheld(model.withheld)}</Empty>;
  return (
    <Card title="The commonest" about="By the number of patients who ever had each.">
      <ul className="commonest">
        {found
          .map((index) => model.diseases[index])
          .map((disease) => (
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
  const { provenance, weights } = useExplorer().model;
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
        {weights.mode !== "none" && <span>Weight {formatWeight(disease.weight)}</span>}
        <a href={linkTo("network", { search: code })}>Its network</a>
        <a href={linkTo("rules", { search: code })}>Its rules</a>
      </p>
    </div>
  );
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

  function forestOf(all: Association[], whyNone: string): ReactNode {
    const associations = all
      .filter((each) => !diseasesOnly || otherOf(each).isDisease)
      .toSorted((a, b) => Number(a.kind !== "clinical") - Number(b.kind !== "clinical"));
    const filtered = describeFiltered(all.length - associations.length, "association");
    if (associations.length === 0) return <Empty title="None to show">{filtered || whyNone}</Empty>;
    return (
      <>
        <Forest associations={associations} labelOf={(each) => <DiseaseLink disease={otherOf(each)} />} />
        {filtered && <Notes notes={[filtered]} />}
      </>
    );
  }

  const noLink = `No link was established here. ${describeLeftOut(explorer.model, "link")} That does not show that there is none.`;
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
              {forestOf(linksAt("to"), noLink)}
            </Card>
            <Card title="What follows it" about={`Patients with it went on to get these more often. ${adjusted}`}>
              {forestOf(linksAt("from"), noLink)}
            </Card>
          </>
        )}
        <Card title="What goes with it" about={`Recorded together, in any order. ${PAIRS_ARE_CRUDE}`}>
          {forestOf(
            pairs,
            `No rule of this model pairs it with another disease more often than chance would. ${describeLeftOut(explorer.model, "rule")}`,
          )}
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
      {disease ? <Associations key={disease.code} disease={disease} /> : <Commonest />}
    </>
  );
}
