// Preloaded into a server: Date.now() gives the time in CLOCK_FILE, while that file has one.
const { readFileSync } = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const realNow = Date.now;
// The embedded database's thread keeps the real time, as a server would.
if (isMainThread) Date.now = () => Number(readFileSync(process.env.CLOCK_FILE, 'utf8')) || realNow();
