import { type ReactNode, type Ref, useId } from "react";

interface CardProps {
  title: string;
  /** How to read what follows. */
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Card({ title, about, actions, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <div className="card-head">
        <div>
          <h2 id={id}>{title}</h2>
          {about && <p className="about">{about}</p>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** Says why there is nothing here, and what would bring something. */
export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Notes({ notes }: { notes: readonly string[] }): ReactNode {
  return notes.map((note) => (
    <p key={note} className="note">
      {note}
    </p>
  ));
}

/** A few headline figures, each over its label. */
export function Figures({ figures }: { figures: Record<string, string> }): ReactNode {
  return (
    <dl className="figures">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Labelled lines of text. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, string | undefined> }): ReactNode {
  return (
    <dl className="fact-list">
      {Object.entries(facts).map(
        ([label, value]) =>
          value && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** What is wider than the screen scrolls, by keyboard too. */
export function Scroller({ children, ref }: { children: ReactNode; ref?: Ref<HTMLDivElement> }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
    <div className="scroller" tabIndex={0} ref={ref}>
      {children}
    </div>
  );
}

interface TableProps<Row> {
  rows: readonly Row[];
  /** By heading. The first column names the row. */
  columns: Record<string, (row: Row) => string>;
}

export function Table<Row>({ rows, columns }: TableProps<Row>): ReactNode {
  const [[, nameOf], ...figures] = Object.entries(columns);
  return (
    <Scroller>
      <table>
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={nameOf(row)}>
              <th scope="row">{nameOf(row)}</th>
              {figures.map(([heading, cell]) => (
                <td key={heading}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
