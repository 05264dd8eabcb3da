import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Link } from '../api/types';
import { DialogBody } from '../ui/dialog';
import { Field } from '../ui/fields';
import { FormDialog } from '../ui/form-dialog';
import { apiUrlOf, labelOf } from './link-address';
import { deleteLink, editLink } from './link-changes';
import { LinkOptions, readLinkOptions } from './link-options';

export function EditLinkDialog({ link }: { link: Link }): ReactNode {
  return (
    <FormDialog
      title="Edit link"
      summary={labelOf(link)}
      verb="Save"
      done="The link is saved"
      submit={(values) =>
        editLink(link, values.edited({ long_url: values.text('long_url'), ...readLinkOptions(values) }))
      }
    >
      <Field label="Destination" name="long_url" inputMode="url" initial={link.long_url} required />
      <div className="columns">
        <LinkOptions link={link} />
      </div>
    </FormDialog>
  );
}

export function DeleteLinkDialog({ link }: { link: Link }): ReactNode {
  return (
    <FormDialog
      title={`Delete ${labelOf(link)}?`}
      summary="It stops redirecting for good, and nobody can have its code again. To pause it, disable it instead."
      verb="Delete link"
      done="The link is deleted"
      isDangerous
      submit={() => deleteLink(link)}
    />
  );
}

export function QrCodeDialog({ link }: { link: Link }): ReactNode {
  const downloads = ['svg', 'png'].map((format) => (
    <a
      key={format}
      className="button"
      href={apiUrlOf(link, 'qr', { format, size: 1024 })}
      download={`${link.short_code}.${format}`}
    >
      <Download /> {format.toUpperCase()}
    </a>
  ));
  return (
    <DialogBody title="QR code" summary={labelOf(link)} buttons={downloads}>
      <img
        className="qr-code"
        src={apiUrlOf(link, 'qr', { format: 'svg' })}
        alt={`QR code of ${labelOf(link)}`}
        width={240}
        height={240}
      />
    </DialogBody>
  );
}
