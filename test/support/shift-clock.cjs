// Preloaded into a server: Date.now() gives the time in CLOCK_FILE, while that file has one.
const { readFileSync } = require('node:fs');

const realNow = Date.now;
Date.now = () => Number(readFileSync(process.env.CLOCK_FILE, 'utf8')) || realNow();
