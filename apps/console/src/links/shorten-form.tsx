import { useMutation } from '@tanstack/react-query';
import { ChevronDown, Link2, QrCode } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Link } from '../api/types';
import { useDomainChoices } from '../domains/domain-choices';
import { Button, CopyButton } from '../ui/button';
import { DialogButton } from '../ui/dialog';
import { SelectField } from '../ui/fields';
import { onSubmit, type FormValues } from '../ui/form-values';
import { Notice } from '../ui/notice';
import { AliasField } from './alias-field';
import { labelOf } from './link-address';
import { createLink } from './link-changes';
import { QrCodeDialog } from './link-dialogs';
import { LinkOptions, readLinkOptions } from './link-options';

export function ShortenForm(): ReactNode {
  const domains = useDomainChoices();
  const [url, setUrl] = useState('');
  const [domain, setDomain] = useState<string>();
  const [hasOptions, setHasOptions] = useState(false);
  const {
    mutate,
    data: link,
    error,
    isPending,
  } = useMutation({
    mutationFn: (values: FormValues) =>
      createLink({
        long_url: values.text('long_url'),
        ...(hasOptions && {
          custom_alias: values.optional('custom_alias'),
          domain,
          ...readLinkOptions(values),
        }),
      }),
    onSuccess() {
      setHasOptions(false);
      setUrl('');
    },
  });

  return (
    <form className="card shorten stack" aria-label="Shorten a URL" onSubmit={onSubmit(mutate)}>
      <div className="row">
        <div className="with-icon grow">
          <Link2 />
          <input
            name="long_url"
            aria-label="Long URL"
            placeholder="Paste a long URL"
            inputMode="url"
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            required
            autoFocus
            value={url}
            onChange={({ target }) => setUrl(target.value)}
          />
        </div>
        <Button aria-expanded={hasOptions} onClick={() => setHasOptions(!hasOptions)}>
          Options <ChevronDown className="chevron" />
        </Button>
        <Button type="submit" look="primary" busy={isPending}>
          Shorten
        </Button>
      </div>
      {hasOptions && (
        <div className="columns">
          <AliasField domain={domain} />
          <SelectField
            label="Domain"
            choices={domains}
            value={domain}
            onChange={({ target }) => setDomain(target.value)}
          />
          <LinkOptions />
        </div>
      )}
      <Notice tone="bad">{error?.message}</Notice>
      {link && <Shortened key={link.short_url} link={link} />}
    </form>
  );
}

/** Its Copy button takes the focus, so that a second Enter copies. */
function Shortened({ link }: { link: Link }): ReactNode {
  return (
    <Notice tone="good">
      <div className="row">
        <a className="clip strong grow" href={link.short_url} target="_blank" rel="noreferrer">
          {labelOf(link)}
        </a>
        <CopyButton text={link.short_url} autoFocus />
        <DialogButton icon={QrCode} opens={<QrCodeDialog link={link} />}>
          QR code
        </DialogButton>
      </div>
    </Notice>
  );
}
