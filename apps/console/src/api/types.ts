import type { components, operations } from '../generated/api';

type Schemas = components['schemas'];
export type Account = Schemas['Account'];
export type ApiKey = Schemas['ApiKey'];
export type Domain = Schemas['Domain'];
export type KgsClient = Schemas['KgsClient'];
export type Link = Schemas['Link'];
export type Pool = Schemas['Pool'];
export type Problem = Schemas['Problem'];
export type Stats = ReplyOf<'Stats_ofLink'>;

export type QueryOf<Name extends keyof operations> = NonNullable<operations[Name]['parameters']['query']>;

export type BodyOf<Name extends keyof operations> = operations[Name] extends {
  requestBody: { content: { 'application/json': infer Body } };
}
  ? Body
  : never;

/** A line of a streamed reply, but for a failure. */
export type LineOf<Name extends keyof operations> = operations[Name] extends {
  responses: { 200: { content: { 'application/x-ndjson': infer Line } } };
}
  ? Exclude<Line, { error: Problem }>
  : never;

export type ReplyOf<Name extends keyof operations> = operations[Name] extends {
  responses: { 200: { content: { 'application/json': infer Reply } } };
}
  ? Reply
  : never;
