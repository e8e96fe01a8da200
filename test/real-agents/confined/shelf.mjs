// Usage: shelf.mjs FOLDER ADDRESS PORT
// An npm registry for the packages that FOLDER/index.json lists, each with its archive beside it.
import { createReadStream, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

const [folder, address, port] = process.argv.slice(2);
const packages = JSON.parse(readFileSync(join(folder, 'index.json'), 'utf8'));

createServer((request, response) => {
  const asked = decodeURIComponent(new URL(request.url, 'http://shelf.example').pathname.slice(1));
  if (packages.some(({ archive }) => archive === asked)) return createReadStream(join(folder, asked)).pipe(response);
  const found = packages.find(({ manifest }) => manifest.name === asked);
  if (!found) return response.writeHead(404).end('{}');
  const { manifest, archive } = found;
  const versions = { [manifest.version]: { ...manifest, dist: { tarball: `http://${address}:${port}/${archive}` } } };
  response.end(JSON.stringify({ name: asked, 'dist-tags': { latest: manifest.version }, versions }));
}).listen(Number(port), address);
