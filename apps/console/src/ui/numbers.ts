// The words around these are English, so the numbers are too.
const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 3 });
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export function formatCount(count: number): string {
  return whole.format(count);
}

export function formatShort(count: number): string {
  return short.format(count);
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.0001 ? '< 0.01%' : percent.format(share);
}

export function formatBytes(bytes: number): string {
  const step = Math.min(Math.floor(Math.log10(bytes || 1) / 3), BYTE_UNITS.length - 1);
  return `${Number((bytes / 1_000 ** step).toFixed(1))} ${BYTE_UNITS[step]}`;
}

export function counted(count: number, noun: string, format = formatCount): string {
  return `${format(count)} ${noun}${count === 1 ? '' : 's'}`;
}
