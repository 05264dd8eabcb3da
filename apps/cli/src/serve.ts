import { setFlagsFromString } from 'node:v8';
import { ensureTokens, isLoopback, readSettings, type Settings } from '@keywell/config';
import { log, serveMetrics } from '@keywell/telemetry';
import { banner } from './banner.js';

const STOP_WITHIN_MS = 25_000;

export interface Parts {
  kgs?: boolean;
  api?: boolean;
  redirectOnly?: boolean;
  worker?: boolean;
  /** Whether a part that has no database URL may use the embedded database. */
  embedded?: boolean;
}

/** Runs some parts of Keywell until a signal stops them. */
export async function serve(parts: Parts): Promise<void> {
  const settings = readSettings();
  log.level = settings.LOG_LEVEL;
  const needsEmbedded = check(settings, parts);
  // With memory to spare, V8 lets a heap grow to four times what is live before it collects. Twice is as fast.
  setFlagsFromString('--heap-growing-percent=100');
  // Listeners stay, because npm passes a Ctrl-C on and so it arrives twice.
  const signal = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));

  // The database's thread starts first, and opens its files while this one loads the apps.
  const { EmbeddedDatabase } = await import('@keywell/embedded-database');
  const [embedded, kgs, api, worker] = await Promise.all([
    needsEmbedded ? EmbeddedDatabase.open(settings.DATA_DIR) : undefined,
    parts.kgs ? import('@keywell/kgs') : undefined,
    parts.api ? import('@keywell/api') : undefined,
    parts.worker ? import('@keywell/worker') : undefined,
  ]);

  const stops: (() => unknown)[] = [() => embedded?.close()];
  try {
    const onStop = (stop: () => unknown): void => void stops.push(stop);
    const launch = { settings, tokens: ensureTokens(settings), embedded: embedded?.pool, onStop };
    if (settings.METRICS_PORT) {
      const metrics = await serveMetrics(settings.HOST, settings.METRICS_PORT);
      onStop(() => metrics.close());
    }
    await kgs?.startKgs(launch);
    await worker?.startWorker(launch);
    const running = await api?.startApi(launch, parts.redirectOnly);
    // Only to a person at a terminal: anywhere else it would end up in a log.
    const signInLink = process.stdout.isTTY && parts.kgs ? await running?.signInLink() : undefined;
    console.log(banner(settings, parts, needsEmbedded, signInLink));
    await signal;
  } finally {
    setTimeout(giveUp, STOP_WITHIN_MS).unref();
    for (const stop of stops.reverse()) await stop();
  }
}

/** Refuses settings that these parts can't run safely with, and says whether they need the embedded database. */
function check(settings: Settings, { kgs, api, redirectOnly, worker, embedded }: Parts): boolean {
  if (api && !redirectOnly && !settings.BASE_URL && !isLoopback(settings.HOST)) {
    throw new Error(`BASE_URL: is required when HOST is ${settings.HOST}, since short URLs are made from it`);
  }
  if (kgs && settings.KGS_TLS_CERT && api && !settings.KGS_CA) {
    throw new Error("KGS_CA: is required with KGS_TLS_CERT, for the API to trust this process's KGS");
  }
  if (worker && !settings.CLICK_QUEUE_URL)
    throw new Error('CLICK_QUEUE_URL: is required. Without a queue the API stores its own clicks');
  if (redirectOnly && !settings.CLICK_QUEUE_URL)
    throw new Error("CLICK_QUEUE_URL: is required with --redirect-only, which can't store clicks itself");
  const needsEmbedded = !!(
    (kgs && !settings.KGS_DATABASE_URL) ||
    (api && !settings.DATABASE_URL) ||
    (worker && !settings.ANALYTICS_DATABASE_URL)
  );
  if (kgs && !api && embedded && !needsEmbedded)
    throw new Error("--embedded can't be combined with a database URL");
  if (needsEmbedded && !embedded) {
    const alternative = kgs
      ? 'Add --embedded for a single KGS with a database of its own'
      : 'Use "keywell start" to run without one';
    throw new Error(`DATABASE_URL: is required, so that replicas share their data. ${alternative}`);
  }
  return needsEmbedded;
}

function giveUp(): never {
  log.error(`Could not stop cleanly within ${STOP_WITHIN_MS / 1_000} s`);
  process.exit(1);
}
