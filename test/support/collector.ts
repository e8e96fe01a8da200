import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';

/** A protobuf message, as a function from a field's number to its values. */
function fieldsOf(bytes = Buffer.alloc(0)) {
  const found = [];
  let at = 0;
  const varint = () => (bytes[at] < 128 ? bytes[at++] : (bytes[at++] & 127) + 128 * varint());
  const take = (length) => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  const readers = { 0: varint, 1: () => take(8), 2: () => take(varint()), 5: () => take(4) };
  while (at < bytes.length) {
    const tag = varint();
    found.push([tag >> 3, readers[tag & 7]()]);
  }
  return (number) => found.filter(([field]) => field === number).map(([, value]) => value);
}

function anyValue(bytes) {
  const field = fieldsOf(bytes);
  const [[text], [flag], [whole], [double], [list]] = [1, 2, 3, 4, 5].map(field);
  if (list) return fieldsOf(list)(1).map(anyValue);
  return text?.toString() ?? whole ?? double?.readDoubleLE() ?? flag === 1;
}

/** The field numbers are those of OTLP's trace.proto. */
function fromProtobuf(bytes) {
  const pairs = (list) => Object.fromEntries(list.map(fieldsOf).map((pair) => [pair(1)[0], anyValue(pair(2)[0])]));
  const inside = (message, number) => message(number).map((member) => fieldsOf(member));
  return inside(fieldsOf(bytes), 1).flatMap((batch) =>
    inside(batch, 2)
      .flatMap((scope) => inside(scope, 2))
      .map((span) => ({
        resource: pairs(inside(batch, 1)[0](1)),
        traceId: span(1)[0].toString('hex'),
        spanId: span(2)[0].toString('hex'),
        parentSpanId: span(4)[0]?.toString('hex'),
        name: span(5)[0].toString(),
        start: Number(span(7)[0].readBigUInt64LE()) / 1e6,
        end: Number(span(8)[0].readBigUInt64LE()) / 1e6,
        attributes: pairs(span(9)),
        status: fieldsOf(span(15)[0])(3)[0],
      })),
  );
}

function fromJson(bytes) {
  return JSON.parse(bytes).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans));
}

/** An OTLP/HTTP receiver on loopback. It answers with `status`, or never if that is undefined. */
export async function startCollector() {
  const collector = { status: 200, requests: [], spans: [], refused: [] };
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const sent = await buffer(request);
    const body = headers['content-encoding'] === 'gzip' ? gunzipSync(sent) : sent;
    const spans = headers['content-type'] === 'application/json' ? fromJson(body) : fromProtobuf(body);
    collector.requests.push({ url, headers, body });
    collector[collector.status === 200 ? 'spans' : 'refused'].push(...spans);
    if (collector.status) response.writeHead(collector.status).end(collector.reply);
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(collector, { url: `http://127.0.0.1:${server.address().port}` });
}
