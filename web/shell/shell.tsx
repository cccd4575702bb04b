import { Component, type ReactNode, use, useEffect } from "react";
import { mixedVersionsCaution } from "../../src/mining/mixed-versions.ts";
import { describePopulation } from "../../src/prediction/population.ts";
import { type PublicModel, ROUNDING_NOTE } from "../../src/publish/public-model.ts";
import { DiseaseView } from "../disease/view.tsx";
import { ModelView } from "../model/view.tsx";
import { NetworkView } from "../network/view.tsx";
import { Check } from "../parts/controls.tsx";
import { capitalised, formatCount, titleOf } from "../parts/format.ts";
import { Empty } from "../parts/layout.tsx";
import { PatientView } from "../patient/view.tsx";
import { RulesView } from "../rules/view.tsx";
import { AddressContext, useAddress, useLocation } from "./address.ts";
import { ExplorerContext } from "./explorer.ts";

/** Keeps the other views within reach when one fails. */
class Failure extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <div role="alert">
        <Empty title="This view could not be shown">The others may still work. The cause: {error.message}</Empty>
      </div>
    );
  }
}

const EXACT_NOTE = "The figures are exact, and can reveal a patient. To share them, save the report.";

function Statement({ model }: { model: PublicModel }): ReactNode {
  const { cohort, synthetic } = model.provenance;
  const population = describePopulation(model);
  return (
    <p className="statement">
      {synthetic && <strong className="badge">Synthetic data: no real patients</strong>}
      {population && <strong className="badge">Only for {population}</strong>}
      {model.isStale && <strong className="badge">Out of date: a newer model could not be loaded</strong>}
      <span>
        These are associations in the records of {formatCount(cohort.patients, "very few")} patients. They inform
        professional judgement, and do not show that one disease causes another.{" "}
        {model.isExact ? EXACT_NOTE : ROUNDING_NOTE} {mixedVersionsCaution(model.coding)}
      </span>
    </p>
  );
}

function Header({ views }: { views: string[] }): ReactNode {
  const { view, diseasesOnly, change, linkTo } = useAddress();
  const explorer = use(ExplorerContext);
  const model = Object.hasOwn(EXPLORER_VIEWS, view) ? explorer?.model : undefined;
  return (
    <header>
      <div className="masthead">
        <span className="wordmark">Sequela</span>
        <nav aria-label="Views">
          {views.map((each) => (
            <a key={each} href={linkTo(each)} aria-current={each === view ? "page" : undefined}>
              {capitalised(each)}
            </a>
          ))}
        </nav>
        {model?.diseases.some(({ isDisease }) => !isDisease) && (
          <Check
            label="Diseases only"
            hint="Leaves out codes for health status, care and external causes, such as long-term drug use or a fall"
            checked={diseasesOnly}
            onChange={(checked) => change({ codes: checked ? "" : "all", page: "" })}
          />
        )}
      </div>
      {model && <Statement model={model} />}
    </header>
  );
}

export const EXPLORER_VIEWS: Record<string, ReactNode> = {
  patient: <PatientView />,
  disease: <DiseaseView />,
  network: <NetworkView />,
  rules: <RulesView />,
  model: <ModelView />,
};

/** The tabs, and the view that the address asks for. `children` stand above every view. */
export function Shell({ views, children }: { views: Record<string, ReactNode>; children?: ReactNode }): ReactNode {
  const address = useLocation(Object.keys(views));
  const disease = use(ExplorerContext)?.diseaseOf.get(address.settings.code);
  useEffect(() => {
    document.title = `${disease ? titleOf(disease) : capitalised(address.view)} · Sequela`;
  }, [address.view, disease]);
  return (
    <AddressContext value={address}>
      <Header views={Object.keys(views)} />
      <main>
        {children}
        <Failure key={address.view}>{views[address.view]}</Failure>
      </main>
    </AddressContext>
  );
}
