import { existsSync, readFileSync } from 'node:fs';

const TABLES = ['/proc/net/tcp', '/proc/net/tcp6'].filter((table) => existsSync(table));
/** A row for a socket that listens on every address, on 127.0.0.1 or on ::1. */
const LISTENING = /: (?:0+|(?:0{16}FFFF0000)?0100007F|0{24}01000000):([0-9A-F]{4}) \S+ 0A /g;

/** In the network of this process. None without /proc. */
export function listeningPorts(): number[] {
  const rows = TABLES.flatMap((table) => [...readFileSync(table, 'utf8').matchAll(LISTENING)]);
  return rows.map(([, port = '']) => Number.parseInt(port, 16));
}
