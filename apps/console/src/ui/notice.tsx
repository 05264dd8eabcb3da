import type { PropsWithChildren, ReactNode } from 'react';

export type Tone = 'good' | 'warning' | 'bad' | 'info';

/** Shows nothing while it has nothing to say. */
export function Notice({ tone, children }: PropsWithChildren<{ tone: Tone }>): ReactNode {
  if (!children) return null;
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export function Badge({ tone, children }: PropsWithChildren<{ tone?: Tone }>): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      <bdi className="clip">{children}</bdi>
    </span>
  );
}

export function Badges({ of }: { of: string[] }): ReactNode {
  return (
    <span className="badges">
      {of.map((text) => (
        <Badge key={text}>{text}</Badge>
      ))}
    </span>
  );
}
