import { ArrowLeft } from 'lucide-react';
import type { PropsWithChildren, ReactNode } from 'react';
import { Link } from 'wouter';

export function BackLink({ to, children }: PropsWithChildren<{ to: string }>): ReactNode {
  return (
    <Link href={to} className="back">
      <ArrowLeft /> {children}
    </Link>
  );
}
