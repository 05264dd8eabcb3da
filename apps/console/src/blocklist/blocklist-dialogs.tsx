import type { ReactNode } from 'react';
import { api, asBody, replyTo } from '../api/client';
import { DialogBody, DialogButton } from '../ui/dialog';
import { Field, LinesField } from '../ui/fields';
import { FormDialog } from '../ui/form-dialog';
import type { FormValues } from '../ui/form-values';
import { Notice } from '../ui/notice';
import { formatCount } from '../ui/numbers';
import { Facts } from '../ui/page';

export function BlockDialog(): ReactNode {
  return (
    <FormDialog
      title="Block hosts"
      summary="Links that lead there are taken down at once, and come back if you unblock the host."
      verb="Block"
      done="The hosts are blocked"
      submit={(values) => api.POST('/api/admin/blocked-hosts', { body: { hosts: values.list('hosts') } })}
    >
      <LinesField
        label="Hosts"
        name="hosts"
        placeholder="bad.example"
        hint="Separated by spaces, commas or lines"
        required
      />
    </FormDialog>
  );
}

export function UnblockDialog({ host }: { host: string }): ReactNode {
  return (
    <FormDialog
      title={`Unblock ${host}?`}
      summary="Its links redirect again, unless a feed blocks it too."
      verb="Unblock"
      submit={() => api.DELETE('/api/admin/blocked-hosts/{host}', { params: { path: { host } } })}
    />
  );
}

export function LoadFeedDialog(): ReactNode {
  async function load(values: FormValues): Promise<ReactNode> {
    const params = { path: { name: values.text('name') } };
    const { added, removed, skipped_lines } = await replyTo(
      api.PUT('/api/admin/blocklist-feeds/{name}', { params, ...asBody(values.file('file')) }),
    );
    return (
      <DialogBody
        title="The feed is loaded"
        buttons={
          <DialogButton look="primary" opens={null} autoFocus>
            Done
          </DialogButton>
        }
      >
        <Facts large of={{ 'Hosts added': formatCount(added), 'Hosts removed': formatCount(removed) }} />
        <Notice tone="warning">
          {skipped_lines.length > 0 && `Lines skipped: ${skipped_lines.join(', ')}`}
        </Notice>
      </DialogBody>
    );
  }
  return (
    <FormDialog
      title="Load a feed"
      summary="The file replaces the hosts of any feed with this name."
      verb="Load feed"
      submit={load}
    >
      <Field label="Name" name="name" placeholder="malware" required />
      <Field
        label="Hosts file"
        name="file"
        type="file"
        hint="Each line is a host, alone or after 0.0.0.0"
        required
      />
    </FormDialog>
  );
}

export function RemoveFeedDialog({ name }: { name: string }): ReactNode {
  return (
    <FormDialog
      title={`Remove the feed ${name}?`}
      summary="Every host that only this feed blocks is unblocked, and its links redirect again."
      verb="Remove feed"
      done="The feed is removed"
      isDangerous
      submit={() => api.DELETE('/api/admin/blocklist-feeds/{name}', { params: { path: { name } } })}
    />
  );
}
