import { type ReactNode, useState } from "react";
import type { ListLength } from "../../src/evaluation/evaluation.ts";
import { describeSplit, inPoints } from "../../src/evaluation/wording.ts";
import { describeQuestion } from "../../src/prediction/wording.ts";
import type { Maskable, PublicEvaluation, PublicMethod } from "../../src/publish/public-model.ts";
import { SMALLEST_GROUP } from "../../src/support/small-counts.ts";
import { withCommas } from "../../src/support/wording.ts";
import { type Bar, Bars } from "../parts/bars.tsx";
import { Choice } from "../parts/controls.tsx";
import { formatInterval, groupTitle, HIDDEN } from "../parts/format.ts";
import { Card, Notes, Table } from "../parts/layout.tsx";

const LENGTHS: Record<Exclude<ListLength, "any">, string> = { 1: "1", 3: "3", 5: "5", 10: "10" };

const LEFT_OUT = `Any group of fewer than ${SMALLEST_GROUP} cases is left out.`;

function percent(share: Maskable | undefined): string {
  if (share === undefined) return "–";
  return share === null ? HIDDEN : `${inPoints(share)}%`;
}

function barOf({ name, label, hitRate }: PublicMethod, length: ListLength): Bar {
  const rate = hitRate[length];
  const isUsed = name === "combined";
  const bar = { label: isUsed ? `${label} (used here)` : label, muted: !isUsed };
  if (!rate) return bar;
  return {
    ...bar,
    value: rate.value,
    interval: rate,
    figure: percent(rate.value),
    detail: formatInterval(rate, inPoints),
  };
}

export function HitRates({ evaluation }: { evaluation: PublicEvaluation }): ReactNode {
  const [length, setLength] = useState<keyof typeof LENGTHS>("10");
  const bars = evaluation.methods.map((method) => barOf(method, length));
  return (
    <Card
      title="How often the list is right"
      about={`The share of cases in which the list held a disease that was then diagnosed ${describeQuestion(evaluation.question)}, with its 95% interval.`}
    >
      <Choice label="Length of the list" choices={LENGTHS} value={length} onChange={setLength} />
      <Bars bars={bars.sort((a, b) => (b.value ?? 0) - (a.value ?? 0))} />
      <p className="about">{describeSplit(evaluation)}</p>
    </Card>
  );
}

/** Whether the prediction serves every group, beside the frequency that it has to beat. */
function Subgroups({ methods }: PublicEvaluation): ReactNode {
  const [used, baseline] = ["combined", "frequency"].map((wanted) => methods.find(({ name }) => name === wanted));
  if (!used || !baseline || used.subgroups.length === 0) return undefined;
  const rateIn = (method: PublicMethod, title: string): string =>
    percent(method.subgroups.find((group) => groupTitle(group) === title)?.hitRate[10]?.value ?? null);
  return (
    <>
      <h3>Right within ten, by sex and age</h3>
      <Table
        rows={used.subgroups}
        columns={{
          Group: groupTitle,
          Cases: ({ cases }) => withCommas(cases),
          [used.label]: (group) => rateIn(used, groupTitle(group)),
          [baseline.label]: (group) => rateIn(baseline, groupTitle(group)),
        }}
      />
      <Notes notes={[LEFT_OUT]} />
    </>
  );
}

export function MethodDetails({ evaluation }: { evaluation: PublicEvaluation }): ReactNode {
  return (
    <Card
      title="The methods in detail"
      about="A longer list is right more often, so each rule method is set beside plain frequency with lists just as long."
    >
      <Table
        rows={evaluation.methods}
        columns={{
          Method: ({ label }) => label,
          "Whole list right": ({ hitRate }) => percent(hitRate.any?.value ?? null),
          "Frequency, at that length": ({ baselineAtSameLength }) => percent(baselineAtSameLength),
          "Mean length": ({ meanListLength }) => meanListLength?.toFixed(1) ?? HIDDEN,
          "Gave a list": ({ coverage }) => percent(coverage),
          "New diseases caught in ten": ({ recall }) => percent(recall[10]),
          "Calibration error": ({ calibration }) => percent(calibration?.error),
        }}
      />
      <Subgroups {...evaluation} />
      <Notes notes={evaluation.notes} />
    </Card>
  );
}
