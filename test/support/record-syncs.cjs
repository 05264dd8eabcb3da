// Preloaded into a server: appends the path of each file to SYNC_LOG once the OS has synced it.
const fs = require('node:fs');

const { openSync, fsyncSync } = fs;
const paths = new Map();

fs.openSync = (path, ...rest) => {
  const fd = openSync(path, ...rest);
  paths.set(fd, path);
  return fd;
};

fs.fsyncSync = (fd) => {
  fsyncSync(fd);
  fs.appendFileSync(process.env.SYNC_LOG, `${paths.get(fd)}\n`);
};
