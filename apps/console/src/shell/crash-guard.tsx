import { Component, type PropsWithChildren, type ReactNode } from 'react';
import { Failed } from '../ui/states';

/** Keeps the menu standing when a view can't be shown, as when an upgrade has replaced its file. */
export class CrashGuard extends Component<PropsWithChildren, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <div className="page">
        <Failed error={this.state.error} retry={() => location.reload()} />
      </div>
    );
  }
}
