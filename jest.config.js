const shared = {
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      {
        jsc: {
          parser: { syntax: 'typescript', decorators: true },
          transform: { decoratorMetadata: true },
          target: 'es2023',
        },
      },
    ],
  },
  moduleNameMapper: { '^@keywell/(.*)$': '<rootDir>/libs/$1/src/index.ts', '^(\\.{1,2}/.*)\\.js$': '$1' },
  modulePathIgnorePatterns: ['<rootDir>/dist'],
  setupFilesAfterEnv: ['<rootDir>/test/support/each-suite.js'],
};

const embedded = { ...shared, globalSetup: '<rootDir>/test/support/embedded-template.js' };
// These start the embedded database dozens of times, which would double the time that `npm test` takes.
const restarting = '**/test/{embedded/{backup,database},product/{crash,retention}}.spec.ts';

// test/product runs on the embedded database, on PostgreSQL, and on Citus.
export default {
  testTimeout: 60_000,
  maxWorkers: 2,
  projects: [
    { ...shared, displayName: 'unit', testMatch: ['<rootDir>/libs/**/*.spec.ts'] },
    {
      ...embedded,
      displayName: 'embedded',
      testMatch: ['<rootDir>/test/{product,embedded}/*.spec.ts', `!${restarting}`],
    },
    { ...embedded, displayName: 'restarts', testMatch: [restarting] },
    {
      ...shared,
      displayName: 'servers',
      testMatch: ['<rootDir>/test/{product,servers}/*.spec.ts'],
      globals: { ON_POSTGRES: true },
    },
    {
      ...shared,
      displayName: 'citus',
      testMatch: ['<rootDir>/test/{product,citus}/*.spec.ts'],
      globals: { ON_POSTGRES: true, ON_CITUS: true },
    },
    { ...embedded, displayName: 'console', testMatch: ['<rootDir>/test/console/*.spec.ts'] },
    { ...shared, displayName: 'install', testMatch: ['<rootDir>/test/install/*.spec.ts'] },
  ],
};
