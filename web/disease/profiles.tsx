import type { ReactNode } from "react";
import { DIVISIONS } from "../../src/model/profiles.ts";
import type { Maskable, PublicDisease, PublicModel } from "../../src/publish/public-model.ts";
import { wilsonInterval } from "../../src/statistics/wilson.ts";
import { SMALLEST_GROUP } from "../../src/support/small-counts.ts";
import { withCommas } from "../../src/support/wording.ts";
import { type Bar, Bars } from "../parts/bars.tsx";
import { formatShare, groupTitle } from "../parts/format.ts";
import { Card, Notes } from "../parts/layout.tsx";
import { useExplorer } from "../shell/explorer.ts";

const WHY_HIDDEN = `A group is hidden for privacy where fewer than ${SMALLEST_GROUP} of its patients had it.`;

function barOf(label: string, cases: Maskable, patients: number): Bar {
  if (cases === null) return { label };
  const interval = wilsonInterval(cases, patients);
  const detail = `${withCommas(cases)} of ${withCommas(patients)}`;
  return { label, value: interval.value, interval, figure: formatShare(interval.value), detail };
}

function barsOf({ profiles, diseases }: PublicModel, disease: PublicDisease, division: string): Bar[] {
  const index = diseases.indexOf(disease);
  return profiles
    .filter(({ by }) => by === division)
    .map((group) => barOf(groupTitle(group), group.cases[index], group.patients));
}

export function Profiles({ disease }: { disease: PublicDisease }): ReactNode {
  const { model } = useExplorer();
  const divisions = DIVISIONS.map((division) => barsOf(model, disease, division)).filter((bars) => bars.length > 0);
  const all = divisions.flat();
  const most = Math.max(...all.map(({ interval }) => interval?.high ?? 0));
  const about = "The share who ever had it, with its 95% interval. Ages are at the latest visit.";
  return (
    <Card title="By sex and age" about={about}>
      <div className="profiles">
        {divisions.map((bars) => (
          <Bars key={bars[0].label} bars={bars} most={most} />
        ))}
      </div>
      {all.some(({ value }) => value === undefined) && <Notes notes={[WHY_HIDDEN]} />}
    </Card>
  );
}
