import { type ReactNode, use } from "react";
import { describeCoding } from "../../src/codes/vocabulary.ts";
import { notesOnLinks } from "../../src/links/wording.ts";
import { describeWithheld } from "../../src/publish/public-model.ts";
import { ruleCount, ruleSizes } from "../../src/rules/rule-set.ts";
import { SMALLEST_GROUP } from "../../src/support/small-counts.ts";
import { withCommas } from "../../src/support/wording.ts";
import { Bars } from "../parts/bars.tsx";
import { capitalised, formatCount } from "../parts/format.ts";
import { Card, Empty, Figures, Notes, Table } from "../parts/layout.tsx";
import { describeThresholds } from "../parts/left-out.ts";
import { AdditionsContext, useExplorer } from "../shell/explorer.ts";
import { HitRates, MethodDetails } from "./accuracy.tsx";
import { Calibration } from "./calibration.tsx";
import { Origin } from "./origin.tsx";
import { Weights } from "./weights.tsx";

function Records(): ReactNode {
  const { provenance, coding, withheld, links, predictor, isExact } = useExplorer().model;
  const excluded = Object.entries(provenance.cohort.excluded);
  return (
    <Card title="Records and exclusions" about={`Diagnoses are ${describeCoding(coding)}.`}>
      {excluded.length > 0 ? (
        <Table
          rows={excluded}
          columns={{
            "Left out": ([reason]) => capitalised(reason),
            Diagnoses: ([, count]) => formatCount(count, `under ${SMALLEST_GROUP}`),
          }}
        />
      ) : (
        <p>No diagnosis was left out.</p>
      )}
      <Notes
        notes={[
          isExact
            ? `A code of fewer than ${SMALLEST_GROUP} patients is not kept, unless a rule holds it.`
            : describeWithheld(withheld),
          ...(links.unavailable ? [links.unavailable] : notesOnLinks(links)),
          ...(predictor.cautions ?? []),
        ]}
      />
    </Card>
  );
}

function RuleSizes(): ReactNode {
  const { rules, ruleOptions } = useExplorer().model;
  const bars = ruleSizes(rules).flatMap((value, size) =>
    value > 0 ? { label: `${size} diseases`, value, figure: withCommas(value) } : [],
  );
  return (
    <Card
      title="Rules by size"
      about={`Each has ${describeThresholds(ruleOptions)}.${ruleOptions.automatic ? " Sequela chose the counts." : ""}`}
    >
      {bars.length > 0 ? <Bars bars={bars} /> : <Empty title="No rules" />}
    </Card>
  );
}

export function ModelView(): ReactNode {
  const { provenance, rules, links, evaluation } = useExplorer().model;
  const { belowModel } = use(AdditionsContext);
  const { patients, visits, rows, codes } = provenance.cohort;
  return (
    <>
      <div className="view-head">
        <h1>What this model rests on, and how well it does</h1>
      </div>
      <Figures
        figures={{
          Patients: formatCount(patients),
          Visits: formatCount(visits),
          Diagnoses: formatCount(rows),
          "Distinct codes": formatCount(codes),
          Rules: withCommas(ruleCount(rules)),
          Links: withCommas(links.links.length),
        }}
      />
      {belowModel}
      <Origin />
      {evaluation ? (
        <>
          <div className="columns">
            <HitRates evaluation={evaluation} />
            <Calibration evaluation={evaluation} />
          </div>
          <MethodDetails evaluation={evaluation} />
        </>
      ) : (
        <Card title="Accuracy">
          <Empty title="Not measured">
            Nobody can tell from this report how often its predictions are right. To find out, fit the model with{" "}
            <code>--evaluate</code>, on enough patients to hold some out.
          </Empty>
        </Card>
      )}
      <div className="columns">
        <Records />
        <RuleSizes />
      </div>
      <Weights />
    </>
  );
}
