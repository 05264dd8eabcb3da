import protobuf from 'protobufjs';
import { z } from 'zod';

export interface SearchReply {
  hasThreats: boolean;
  cacheSeconds: number;
}

const message = protobuf
  .parse(
    `syntax = "proto3";
    message Duration { int64 seconds = 1; }
    message SearchUrlsResponse { repeated bytes threats = 1; Duration cache_duration = 2; }`,
  )
  .root.lookupType('SearchUrlsResponse');

// With no match the reply has no `threats` at all.
const fields = z.object({
  threats: z.array(z.unknown()).default([]),
  cacheDuration: z
    .union([
      z.string().transform(parseFloat),
      z.object({ seconds: z.number().default(0) }).transform(({ seconds }) => seconds),
    ])
    .default(0),
});

/** Safe Browsing's reference shows JSON, and its users report protobuf alone, so this reads either. */
export function readSearchReply(contentType: string | null, body: Buffer): SearchReply {
  const { threats, cacheDuration } = fields.parse(
    contentType?.includes('protobuf')
      ? message.toObject(message.decode(body), { longs: Number })
      : JSON.parse(body.toString()),
  );
  return { hasThreats: threats.length > 0, cacheSeconds: cacheDuration };
}
