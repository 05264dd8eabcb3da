const FOUNDATIONS = [
  'config',
  'database',
  'embedded-database',
  'errors',
  'kgs-proto',
  'redis',
  'scheduling',
  'telemetry',
];

/** Each feature, and the other features that it may use. */
const FEATURES = {
  'key-pool': [],
  'key-client': [],
  accounts: [],
  abuse: [],
  clicks: [],
  links: ['accounts', 'abuse', 'clicks', 'key-client'],
  transfer: ['links', 'accounts'],
  backup: [],
};

const libs = (names) => `^libs/(${names.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('no-unresolved', {}, { couldNotResolve: true }),
    forbid('libs-know-no-apps', { path: '^libs/' }, { path: '^apps/' }),
    forbid(
      'only-the-cli-starts-apps',
      { path: '^apps/([^/]+)/', pathNot: '^apps/cli/' },
      { path: '^apps/', pathNot: '^apps/$1/' },
    ),
    forbid('the-console-uses-only-rest', { path: '^apps/console/src/' }, { path: '^libs/' }),
    forbid(
      'only-the-kgs-has-the-pool',
      { pathNot: '^(apps/kgs|libs/key-pool)/' },
      { path: '^libs/key-pool/' },
    ),
    forbid(
      'through-the-entry-file',
      { path: '^((?:apps|libs)/[^/]+)/' },
      { path: '^(apps|libs)/', pathNot: ['^$1/', '/src/index\\.ts$'] },
    ),
    forbid(
      'foundations-know-no-features',
      { path: libs(FOUNDATIONS) },
      { path: '^libs/', pathNot: libs(FOUNDATIONS) },
    ),
    ...Object.entries(FEATURES).map(([feature, allowed]) =>
      forbid(
        `what-${feature}-may-use`,
        { path: libs([feature]) },
        { path: '^libs/', pathNot: libs([feature, ...allowed, ...FOUNDATIONS]) },
      ),
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.spec\\.ts$' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};
