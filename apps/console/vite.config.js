import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { defineConfig } from 'vite';

/** The API sends these copies as they are, so that it compresses nothing while it redirects. */
const gzippedCopies = {
  name: 'gzipped-copies',
  writeBundle({ dir }, bundle) {
    for (const [name, { code, source }] of Object.entries(bundle)) {
      if (/\.(js|css)$/.test(name))
        writeFileSync(join(dir, `${name}.gz`), gzipSync(code ?? source, { level: 9 }));
    }
  },
};

export default defineConfig({
  base: '/admin/',
  plugins: [gzippedCopies],
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 650,
    // React's "use client" means nothing where there is no server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    license: { fileName: 'licenses.md' },
  },
  server: { proxy: { '/api': { target: `http://127.0.0.1:${process.env.PORT ?? 3000}` } } },
});
