import type { PropsWithChildren, ReactNode } from 'react';

interface HeadingProps extends PropsWithChildren {
  title: string;
  summary?: ReactNode;
  actions?: ReactNode;
}

export function Page({
  title,
  summary,
  actions,
  back,
  children,
}: HeadingProps & { back?: ReactNode }): ReactNode {
  return (
    <div className="page stack">
      <title>{`${title} · Keywell`}</title>
      {back}
      <Heading summary={summary} actions={actions}>
        <h1>
          <bdi>{title}</bdi>
        </h1>
      </Heading>
      {children}
    </div>
  );
}

export function Section({ title, summary, actions, children }: HeadingProps): ReactNode {
  return (
    <section className="section stack" aria-label={title}>
      <Heading summary={summary} actions={actions}>
        <h2>{title}</h2>
      </Heading>
      {children}
    </section>
  );
}

function Heading({ summary, actions, children }: Omit<HeadingProps, 'title'>): ReactNode {
  return (
    <div className="heading">
      <div className="lines">
        {children}
        {summary && <div className="muted">{summary}</div>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

/** Named values, side by side. One that is null or undefined is left out. */
export function Facts({ of, large }: { of: Record<string, ReactNode>; large?: boolean }): ReactNode {
  return (
    <dl className="facts" data-large={large}>
      {Object.entries(of)
        .filter(([, value]) => value != null)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
