import { type ReactNode, useMemo } from "react";
import { ruleCount } from "../../src/rules/rule-set.ts";
import { counted, withCommas } from "../../src/support/wording.ts";
import { Button, Check, Field } from "../parts/controls.tsx";
import { download } from "../parts/download.ts";
import { capitalised } from "../parts/format.ts";
import { Card, Empty } from "../parts/layout.tsx";
import { describeLeftOut } from "../parts/left-out.ts";
import { numberOf, useAddress } from "../shell/address.ts";
import { useExplorer } from "../shell/explorer.ts";
import { csvOf } from "./csv.ts";
import { ledByClinical, queryOf } from "./query.ts";
import { Scatter } from "./scatter.tsx";
import { describeRule, RuleTable } from "./table.tsx";

const RULES_A_PAGE = 15;

function Filters(): ReactNode {
  const { basket } = useExplorer().model.ruleOptions;
  const { settings, change } = useAddress();
  const boundTo = (name: string) => ({
    value: settings[name],
    onChange: (text: string) => change({ [name]: text, page: "" }),
  });
  const diseases = { type: "search", placeholder: "Names or codes, with commas" };
  const number = { type: "number", min: 0, step: "any" };
  return (
    <div className="card">
      <div className="controls">
        <Field label="On either side" {...diseases} {...boundTo("search")} />
        <Field label="With" {...diseases} {...boundTo("has")} />
        <Field label="Also had" {...diseases} {...boundTo("also")} />
      </div>
      <div className="controls">
        <Field label={`${capitalised(basket)}s at least`} {...number} {...boundTo("count")} />
        <Field label="Confidence % at least" {...number} {...boundTo("confidence")} />
        <Field label="Lift at least" {...number} {...boundTo("lift")} />
        <Field label="Diseases at most" {...number} {...boundTo("length")} />
        <Check
          label="Hide rules that add nothing to a shorter one"
          checked={settings.redundant !== "shown"}
          onChange={(hidden) => change({ redundant: hidden ? "" : "shown", page: "" })}
        />
      </div>
    </div>
  );
}

function Pages({ page, pages }: { page: number; pages: number }): ReactNode {
  const { change } = useAddress();
  return (
    <nav className="controls pages" aria-label="Pages of rules">
      <Button disabled={page === 1} onClick={() => change({ page: String(page - 1) })}>
        Previous
      </Button>
      <span>
        Page {withCommas(page)} of {withCommas(pages)}
      </span>
      <Button disabled={page === pages} onClick={() => change({ page: String(page + 1) })}>
        Next
      </Button>
    </nav>
  );
}

function Results(): ReactNode {
  const { model, findRules } = useExplorer();
  const { settings, diseasesOnly } = useAddress();
  const query = queryOf(settings, diseasesOnly);
  const asText = JSON.stringify(query);
  const isSorted = Boolean(settings.sort);
  const matching = useMemo(() => {
    const found = findRules(JSON.parse(asText));
    return isSorted ? found : ledByClinical(model, found, RULES_A_PAGE);
  }, [findRules, asText, isSorted, model]);
  const total = ruleCount(model.rules);
  const pages = Math.ceil(matching.length / RULES_A_PAGE);
  const page = Math.max(1, Math.min(pages, Math.floor(numberOf(settings.page) ?? 1)));
  const shown = matching.subarray((page - 1) * RULES_A_PAGE, page * RULES_A_PAGE);
  const exports = (
    <>
      {matching.length > 0 && matching.length < total && (
        <Button onClick={() => download("chosen-rules.csv", csvOf(model, matching))}>Save these as CSV</Button>
      )}
      <Button onClick={() => download("rules.csv", csvOf(model))}>Save all as CSV</Button>
    </>
  );
  return (
    <>
      <Card
        title={`${matching.length < total ? `${withCommas(matching.length)} of ` : ""}${counted(total, "rule")}`}
        about={
          shown.length > 0 &&
          `${isSorted ? "" : "Varied clinical findings come first. "}The first row reads: ${describeRule(model, shown[0])}`
        }
        actions={exports}
      >
        {shown.length > 0 ? (
          <RuleTable shown={shown} sort={isSorted ? query.sort : undefined} ascending={query.ascending} />
        ) : (
          <Empty title="No rule matches">
            Try fewer diseases or lower limits, or untick a box above. {describeLeftOut(model, "rule")}
          </Empty>
        )}
        {pages > 1 && <Pages page={page} pages={pages} />}
      </Card>
      {shown.length > 0 && <Scatter chosen={matching} />}
    </>
  );
}

export function RulesView(): ReactNode {
  const { rules, withheld } = useExplorer().model;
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
            : "No diseases were recorded together often enough. It takes more records, or lower thresholds."}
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
