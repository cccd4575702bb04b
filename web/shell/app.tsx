import { Component, type ReactNode, useEffect, useState } from "react";
import { mixedVersionsCaution } from "../../src/mining/mixed-versions.ts";
import { ROUNDING_NOTE } from "../../src/publish/public-model.ts";
import { DiseaseView } from "../disease/view.tsx";
import { ModelView } from "../model/view.tsx";
import { NetworkView } from "../network/view.tsx";
import { Check } from "../parts/controls.tsx";
import { capitalised, formatCount } from "../parts/format.ts";
import { Empty } from "../parts/layout.tsx";
import { NO_PATIENT } from "../patient/patient.ts";
import { PatientView } from "../patient/view.tsx";
import { RulesView } from "../rules/view.tsx";
import { AddressContext, useAddress, useLocation, VIEWS } from "./address.ts";
import { useExplorer } from "./explorer.ts";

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

function Header(): ReactNode {
  const { model } = useExplorer();
  const { view, diseasesOnly, change, linkTo } = useAddress();
  const { cohort, synthetic } = model.provenance;
  return (
    <header>
      <div className="masthead">
        <span className="wordmark">Sequela</span>
        <nav aria-label="Views">
          {VIEWS.map((each) => (
            <a key={each} href={linkTo(each)} aria-current={each === view ? "page" : undefined}>
              {capitalised(each)}
            </a>
          ))}
        </nav>
        {model.diseases.some(({ isDisease }) => !isDisease) && (
          <Check
            label="Diseases only"
            hint="Leaves out codes for health status, care and external causes, such as long-term drug use or a fall"
            checked={diseasesOnly}
            onChange={(checked) => change({ codes: checked ? "" : "all", page: "" })}
          />
        )}
      </div>
      <p className="statement">
        {synthetic && <strong className="badge">Synthetic data: no real patients</strong>}
        <span>
          These are associations in the records of {formatCount(cohort.patients, "very few")} patients. They inform
          professional judgement, and do not show that one disease causes another. {ROUNDING_NOTE}{" "}
          {mixedVersionsCaution(model.coding)}
        </span>
      </p>
    </header>
  );
}

export function App(): ReactNode {
  const address = useLocation();
  // Kept here to outlive a look at another view, and nowhere else: not in the address, and not in any storage.
  const [patient, setPatient] = useState(NO_PATIENT);
  useEffect(() => {
    document.title = `${capitalised(address.view)} · Sequela`;
  }, [address.view]);
  const views = {
    patient: <PatientView patient={patient} onChange={setPatient} />,
    disease: <DiseaseView />,
    network: <NetworkView />,
    rules: <RulesView />,
    model: <ModelView />,
  };
  return (
    <AddressContext value={address}>
      <Header />
      <main>
        <Failure key={address.view}>{views[address.view]}</Failure>
      </main>
    </AddressContext>
  );
}
