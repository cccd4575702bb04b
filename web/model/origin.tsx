import type { ReactNode } from "react";
import { DIVISIONS } from "../../src/model/profiles.ts";
import { horizonsOf } from "../../src/prediction/periods.ts";
import { describePopulation } from "../../src/prediction/population.ts";
import { describeQuestion } from "../../src/prediction/wording.ts";
import type { PublicModel } from "../../src/publish/public-model.ts";
import { describePeriod } from "../../src/support/duration.ts";
import { listed, withCommas } from "../../src/support/wording.ts";
import { Bars } from "../parts/bars.tsx";
import { capitalised, formatShare, groupTitle } from "../parts/format.ts";
import { Card, Empty, Facts } from "../parts/layout.tsx";
import { useExplorer } from "../shell/explorer.ts";

/** The options that the line on whom it is for has told, or that only say how a file was read. */
const TOLD = [
  "minAge",
  "maxAge",
  "sex",
  "indexDisease",
  "evaluate",
  "horizon",
  "target",
  "map",
  "values",
  "dateOrder",
  "dateOrigin",
  "encoding",
];

const OPTION_LABELS: Record<string, string> = {
  since: "Only visits from",
  until: "Only visits up to",
  dataEnd: "Follow-up ends on",
  minCount: "Fewest patients in a rule",
  minSupport: "Lowest support of a rule",
  minConfidence: "Lowest confidence of a rule",
  maxLength: "Most diseases in a rule",
  maxRules: "Most rules",
  minVisits: "Fewest visits of a patient",
  excludeOutpatient: "Only stays in hospital",
  exclude: "Codes left out",
  recalibrate: "Recalibrated to another site",
};

function factsOf(model: PublicModel): Record<string, string | undefined> {
  const { predictor, provenance } = model;
  const { fittedOn, period, sequelaVersion, options } = provenance;
  const periods = horizonsOf(predictor).map(describePeriod);
  const others = Object.entries(options)
    .filter(([name]) => !TOLD.includes(name))
    .map(([name, value]) => [
      OPTION_LABELS[name] ?? capitalised(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)),
      typeof value === "boolean"
        ? value
          ? "Yes"
          : "No"
        : [value].flat().join(", ").replace("(given)", "Set by the analyst"),
    ]);
  return {
    "It is for": capitalised(describePopulation(model) ?? "all patients like those of its records"),
    "It predicts": `New diagnoses ${periods.length > 1 ? `within ${listed(periods, "or")}` : describeQuestion(predictor.question)}`,
    "Its records are from": period ? period.join(" to ") : "An unknown period",
    "It was fitted": `${fittedOn ? `On ${fittedOn}` : "On an unknown day"}, by Sequela ${sequelaVersion}`,
    ...Object.fromEntries(others),
  };
}

/** Whom the model is for, and from whom and when it learned. */
export function Origin(): ReactNode {
  const { model } = useExplorer();
  const everyone = model.provenance.cohort.patients ?? Number.NaN;
  const divisions = DIVISIONS.map((division) =>
    model.profiles
      .filter(({ by }) => by === division)
      .map((group) => ({
        label: groupTitle(group),
        value: group.patients,
        figure: formatShare(Math.min(1, group.patients / everyone)),
        detail: withCommas(group.patients),
      })),
  ).filter((bars) => bars.length > 0);
  return (
    <div className="columns">
      <Card title="Whom it is for">
        <Facts facts={factsOf(model)} />
      </Card>
      <Card title="Its patients by sex and age" about="Ages are at the latest visit.">
        <div className="profiles">
          {divisions.map((bars) => (
            <Bars key={bars[0].label} bars={bars} most={everyone} />
          ))}
        </div>
        {divisions.length === 0 && <Empty title="Not known">The records have no sexes or ages, or too few.</Empty>}
      </Card>
    </div>
  );
}
