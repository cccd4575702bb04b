import type { ReactNode } from "react";
import { weightVerdict } from "../../src/evaluation/wording.ts";
import type { PublicDisease } from "../../src/publish/public-model.ts";
import { counted, withCommas } from "../../src/support/wording.ts";
import type { WeightSource } from "../../src/weights/item-weights.ts";
import { formatShare, formatWeight, titleOf } from "../parts/format.ts";
import { Card, Empty, Notes, Table } from "../parts/layout.tsx";
import { useExplorer } from "../shell/explorer.ts";

const MOST_CLASSES = 8;
const BUILT_IN_LISTS = "The lists of complications are model-labelled, and have not been clinically reviewed.";
const SOURCES: Record<WeightSource, string> = {
  knowledge: "From lists of complications",
  network: "Estimated",
  unpredicted: "Unknown",
};

interface WeightClass {
  label: string;
  members: PublicDisease[];
}

/** One class for each weight, heaviest first, or for each range where there are many. */
function classesOf(diseases: PublicDisease[]): WeightClass[] {
  const levels = [...new Set(diseases.map(({ weight }) => weight))].sort((a, b) => b - a);
  const step = Math.ceil(levels.length / MOST_CLASSES);
  return Array.from({ length: Math.ceil(levels.length / step) }, (_, index) => {
    const [high, low] = [levels[index * step], levels[Math.min(levels.length, (index + 1) * step) - 1]];
    const members = diseases.filter(({ weight }) => weight >= low && weight <= high);
    return { label: [...new Set([low, high].map(formatWeight))].join("–"), members };
  });
}

function commonestOf({ members }: WeightClass): string {
  return titleOf(
    members.reduce((best, each) => ((each.patients ?? Infinity) > (best.patients ?? Infinity) ? each : best)),
  );
}

export function Weights(): ReactNode {
  const { weights, diseases, evaluation, provenance } = useExplorer().model;
  if (weights.mode === "none") {
    return (
      <Card title="Weights">
        <Empty title="Unweighted">Every disease counted alike in choosing the rules.</Empty>
      </Card>
    );
  }
  const bySource = Object.entries(SOURCES).map(([source, heading]) => [
    heading,
    ({ members }: WeightClass) => withCommas(members.filter(({ weightSource }) => weightSource === source).length),
  ]);
  const knowledge = weights.mode !== "given" && !provenance.options.knowledge ? BUILT_IN_LISTS : undefined;
  const { crossValidation, examples = 0 } = weights.network ?? {};
  const estimation =
    crossValidation &&
    `Estimates come from a neural network trained on ${counted(examples, "disease")}. It gets the class of ` +
      `${formatShare(crossValidation.accuracy)} of unseen diseases right; guessing gets ${formatShare(crossValidation.baselineAccuracy)}.`;
  return (
    <Card
      title="Weights"
      about="A disease that often complicates others gets a higher weight, so that rules about it are kept even when they are rarer. Weights are no measure of severity, and change no count, ratio or chance."
    >
      <Table
        rows={classesOf(diseases)}
        columns={{
          Weight: ({ label }) => label,
          Diseases: ({ members }) => withCommas(members.length),
          ...(weights.mode !== "given" && Object.fromEntries(bySource)),
          "The commonest": commonestOf,
        }}
      />
      <Notes notes={[knowledge, estimation, evaluation && weightVerdict(evaluation)].flatMap((note) => note ?? [])} />
    </Card>
  );
}
