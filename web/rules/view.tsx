import { type ReactNode, useMemo, useRef, useState } from "react";
import { ruleCount } from "../../src/rules/rule-set.ts";
import { counted, withCommas } from "../../src/support/wording.ts";
import { Button, Check, NumberField } from "../parts/controls.tsx";
import { DiseaseFilter } from "../parts/disease-filter.tsx";
import { describeFilter } from "../parts/download.ts";
import { capitalised } from "../parts/format.ts";
import { Card, Empty } from "../parts/layout.tsx";
import { describeHiding, describeLeftOut, describeThresholds, describeUnread } from "../parts/left-out.ts";
import { countOf, useAddress } from "../shell/address.ts";
import { useExplorer } from "../shell/explorer.ts";
import { ledByClinical, queryOf } from "./query.ts";
import { SaveRules } from "./save.tsx";
import { Scatter } from "./scatter.tsx";
import { describeRule, RuleTable } from "./table.tsx";

const RULES_A_PAGE = 15;
const DISEASE_BOXES = { search: "On either side", has: "With", also: "Also had" };
const HIDE_REDUNDANT = "Hide rules that add nothing to a shorter one";

const limitsFor = (basket: string): Record<string, string> => ({
  count: `${capitalised(basket)}s at least`,
  confidence: "Confidence % at least",
  lift: "Lift at least",
  length: "Diseases at most",
});

function Filters(): ReactNode {
  const { basket } = useExplorer().model.ruleOptions;
  const { settings, change } = useAddress();
  return (
    <div className="card">
      <div className="controls from-top">
        {Object.entries(DISEASE_BOXES).map(([setting, label]) => (
          <DiseaseFilter key={setting} label={label} setting={setting} />
        ))}
      </div>
      <div className="controls">
        {Object.entries(limitsFor(basket)).map(([setting, label]) => (
          <NumberField
            key={setting}
            label={label}
            isWhole={setting === "count" || setting === "length"}
            value={settings[setting]}
            onChange={(text) => change({ [setting]: text, page: "" })}
          />
        ))}
        <Check
          label={HIDE_REDUNDANT}
          checked={settings.redundant !== "shown"}
          onChange={(hidden) => change({ redundant: hidden ? "" : "shown", page: "" })}
        />
      </div>
    </div>
  );
}

function NoRules(): ReactNode {
  const { model, findRules, reader } = useExplorer();
  const { settings, diseasesOnly } = useAddress();
  const unread = describeUnread(reader, settings.search, settings.has, settings.also);
  if (unread) return <Empty title="The filter was not understood">{unread}</Empty>;
  const controls = {
    ...(diseasesOnly && { codes: "Diseases only" }),
    ...(settings.redundant !== "shown" && { redundant: HIDE_REDUNDANT }),
    ...Object.fromEntries(Object.entries(limitsFor(model.ruleOptions.basket)).filter(([key]) => settings[key])),
  };
  const hiding = describeHiding(controls, "rule", (keys) => {
    const relaxed = Object.fromEntries(keys.map((key) => [key, key === "redundant" ? "shown" : ""]));
    return findRules(queryOf({ ...settings, ...relaxed }, diseasesOnly && !keys.includes("codes"))).length;
  });
  return (
    <Empty title="No rule matches">
      {hiding || `No rule of the model holds these diseases in these places. ${describeLeftOut(model, "rule")}`}
    </Empty>
  );
}

function Pages({ page, pages, onTurn }: { page: number; pages: number; onTurn(page: number): void }): ReactNode {
  return (
    <nav className="controls pages" aria-label="Pages of rules">
      <Button disabled={page === 1} onClick={() => onTurn(page - 1)}>
        Previous
      </Button>
      <span>
        Page {withCommas(page)} of {withCommas(pages)}
      </span>
      <Button disabled={page === pages} onClick={() => onTurn(page + 1)}>
        Next
      </Button>
    </nav>
  );
}

function Results(): ReactNode {
  const { model, findRules } = useExplorer();
  const { settings, diseasesOnly, change } = useAddress();
  const top = useRef<HTMLDivElement>(null);
  const [followed, setFollowed] = useState<{ rule: number }>();
  const query = queryOf(settings, diseasesOnly);
  const asText = JSON.stringify(query);
  const isSorted = Boolean(settings.sort);
  const matching = useMemo(() => {
    const found = findRules(JSON.parse(asText));
    return isSorted ? found : ledByClinical(model, found, RULES_A_PAGE);
  }, [findRules, asText, isSorted, model]);
  const total = ruleCount(model.rules);
  const pages = Math.ceil(matching.length / RULES_A_PAGE);
  const page = Math.max(1, Math.min(pages, countOf(settings.page) ?? 1));
  const shown = matching.subarray((page - 1) * RULES_A_PAGE, page * RULES_A_PAGE);
  const filter = describeFilter({ ...DISEASE_BOXES, ...limitsFor(model.ruleOptions.basket) }, settings, diseasesOnly);

  function turnTo(wanted: number): void {
    change({ page: String(wanted) });
    setFollowed(undefined);
    top.current?.scrollIntoView();
  }

  function follow(rule: number): void {
    change({ page: String(Math.floor(matching.indexOf(rule) / RULES_A_PAGE) + 1) });
    setFollowed({ rule });
  }

  return (
    <>
      <div ref={top}>
        <Card
          title={`${matching.length < total ? `${withCommas(matching.length)} of ` : ""}${counted(total, "rule")}`}
          about={
            shown.length > 0 &&
            `${isSorted ? "" : "Varied clinical findings come first. "}The first row reads: ${describeRule(model, shown[0])}`
          }
          actions={<SaveRules chosen={matching} filter={filter} />}
        >
          {shown.length > 0 ? (
            <RuleTable
              shown={shown}
              sort={isSorted ? query.sort : undefined}
              ascending={query.ascending}
              followed={followed}
            />
          ) : (
            <NoRules />
          )}
          {pages > 1 && <Pages page={page} pages={pages} onTurn={turnTo} />}
        </Card>
      </div>
      {shown.length > 0 && <Scatter chosen={matching} onFollow={follow} />}
    </>
  );
}

export function RulesView(): ReactNode {
  const { rules, withheld, ruleOptions } = useExplorer().model;
  return (
    <>
      <div className="view-head">
        <div>
          <h1>Diseases that are recorded together</h1>
          <p className="about">
            Confidence is the share of those with the first diseases who also had the other, in any order. Lift is how
            many times the usual share that is.
            {withheld.rules > 0 && ` Withheld for privacy: ${counted(withheld.rules, "further rule")}.`}
          </p>
        </div>
      </div>
      {ruleCount(rules) === 0 ? (
        <Empty title="This model has no rules to show">
          {withheld.rules > 0
            ? "Each rule that was found is withheld, since it rests on too few patients. It takes more records."
            : `No rule has ${describeThresholds(ruleOptions)}. It takes more records, or lower thresholds.`}
        </Empty>
      ) : (
        <>
          <Filters />
          <Results />
        </>
      )}
    </>
  );
}
