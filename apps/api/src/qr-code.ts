import type { linkSchemas } from '@keywell/links';
import { StreamableFile } from '@nestjs/common';

export async function drawQrCode(
  text: string,
  { format, size: width }: linkSchemas.QrQuery,
): Promise<StreamableFile> {
  const qr = await import('qrcode');
  if (format === 'png') return new StreamableFile(await qr.toBuffer(text, { width }), { type: 'image/png' });
  return new StreamableFile(Buffer.from(await qr.toString(text, { type: 'svg', width })), {
    type: 'image/svg+xml',
  });
}
