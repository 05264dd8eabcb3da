import type { ReactNode } from 'react';
import type { BodyOf, Link } from '../api/types';
import { Field, LinesField, SelectField, Switch } from '../ui/fields';
import type { FormValues } from '../ui/form-values';
import { localTime } from '../ui/time';

export const REDIRECTS: Record<Link['redirect_status'], string> = {
  301: '301 Permanent',
  302: '302 Temporary',
  307: '307 Temporary, same method',
  308: '308 Permanent, same method',
};

/** The fields that creating and editing a link share. */
export function LinkOptions({ link }: { link?: Link }): ReactNode {
  const meta = Object.entries(link?.meta ?? {}).map((entry) => entry.join('='));
  return (
    <>
      <Field label="Title" name="title" initial={link?.title} />
      <Field label="Tags" name="tags" initial={link?.tags.join(', ')} placeholder="launch, email" />
      <Field
        label="Starts"
        name="starts_at"
        type="datetime-local"
        initial={link?.starts_at && localTime(link.starts_at)}
      />
      <Field
        label="Expires"
        name="expires_at"
        type="datetime-local"
        initial={link?.expires_at && localTime(link.expires_at)}
      />
      <Field
        label="After expiry, lead to"
        name="expired_url"
        inputMode="url"
        initial={link?.expired_url}
        placeholder="A page that says it has expired"
      />
      <SelectField
        label="Redirect"
        name="redirect_status"
        defaultValue={link?.redirect_status ?? 302}
        choices={Object.entries(REDIRECTS)}
      />
      <div className="across stack">
        <LinesField
          label="Metadata"
          name="meta"
          rows={2}
          defaultValue={meta.join('\n')}
          placeholder="name=value, one on each line"
        />
        <Switch
          label="Pass a visit's query string on"
          name="forward_query"
          defaultChecked={link?.forward_query}
        />
      </div>
    </>
  );
}

export function readLinkOptions(values: FormValues): Omit<BodyOf<'Links_edit'>, 'long_url' | 'disabled'> {
  const meta = values.list('meta', /\n/).map((line): [string, string] => {
    const [name = '', ...value] = line.split('=');
    return [name.trim(), value.join('=').trim()];
  });
  return {
    title: values.optional('title'),
    tags: values.list('tags', /,/),
    starts_at: values.time('starts_at'),
    expires_at: values.time('expires_at'),
    expired_url: values.optional('expired_url'),
    redirect_status: values.number('redirect_status') as Link['redirect_status'],
    meta: Object.fromEntries(meta),
    forward_query: values.flag('forward_query'),
  };
}
