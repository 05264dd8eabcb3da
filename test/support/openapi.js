// Requests made from an OpenAPI document, and replies held to it.
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { mostly, oddNumber, oddText, textLike } from './bad-input.js';

const DAYS = ['2031-01-31', '2032-02-29', '2020-01-01', '1970-01-01', '0000-01-01', '9999-12-31'];
const FORMATS = {
  date: DAYS,
  'date-time': DAYS.flatMap((day) => [`${day}T00:00:00Z`, `${day}T23:59:59.9999999-23:59`]),
};

// JSON.stringify can write none of these, so each stands in as a text until the body is written.
const UNWRITABLE = {
  '"<huge>"': '1e999',
  '"<long>"': '9'.repeat(400),
  '"<deep list>"': '['.repeat(20_000) + ']'.repeat(20_000),
  '"<deep object>"': `${'{"a":'.repeat(8_000)}1${'}'.repeat(8_000)}`,
};

const oddValue = fc.oneof(
  oddText,
  oddNumber,
  fc.constantFrom(null, true, [], {}, ...Object.keys(UNWRITABLE).map((text) => JSON.parse(text))),
  fc.jsonValue({ maxDepth: 2 }),
);

const writeJson = (value) =>
  JSON.stringify(value).replaceAll(/"<[a-z ]+>"/g, (text) => UNWRITABLE[text] ?? text);

/** A lone surrogate goes as the bytes that a careless encoder would make of it. */
export const encode = (value) =>
  (typeof value === 'string' ? value : writeJson(value)).replaceAll(/[^]/gu, (character) =>
    character.isWellFormed() ? encodeURIComponent(character) : '%ED%A0%80',
  );

export const headerLike = (texts) =>
  textLike(texts).map((text) => Buffer.from(text.replaceAll(/\p{Cc}/gu, '')).toString('latin1'));

const someOf = (fields, required = []) =>
  fc
    .record(
      Object.fromEntries(
        Object.entries(fields).map(([name, value]) => [
          name,
          required.includes(name) ? value : mostly(fc.constant(undefined), value, 2),
        ]),
      ),
    )
    .map((record) => Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)));

export class OpenApi {
  constructor(document) {
    this.components = document.components;
    this.ajv = addFormats(new Ajv({ strict: false }));
    this.validators = new Map();
    this.operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, rest]) => ({ method: method.toUpperCase(), path, ...rest })),
    );
  }

  /** `known` has, by the name of a field, values that mean something to the server. `file` is a body. */
  requests({ path, parameters, requestBody, responses }, known) {
    const within = (place, valueOf) => {
      const here = parameters.filter((parameter) => parameter.in === place);
      return someOf(
        Object.fromEntries(here.map(({ name, schema }) => [name, valueOf(schema, name)])),
        here.filter(({ required }) => required).map(({ name }) => name),
      );
    };
    const value = (schema, name) => this.values(schema, name, known);
    const target = fc.tuple(within('path', value), within('query', value)).map(([segments, query]) => {
      const pairs = Object.entries(query).flatMap(([name, values]) =>
        [values].flat().map((each) => `${name}=${encode(each)}`),
      );
      return `${path.replaceAll(/\{(\w+)\}/g, (_, name) => encode(segments[name]) || '%20')}?${pairs.join('&')}`;
    });
    const json = requestBody?.content['application/json'];
    const text = json ? value(json.schema).map(writeJson) : requestBody && textLike(known.file);
    const broken = (whole) =>
      fc.oneof(
        fc.tuple(whole, fc.nat(100)).map(([body, length]) => body.slice(0, length)),
        fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      );
    return fc.record({
      target,
      headers: fc
        .tuple(
          within('header', () => fc.oneof(fc.uuid(), headerLike(['again']))),
          fc.constantFrom('*/*', ...Object.keys(responses[200]?.content ?? {})),
        )
        .map(([headers, accept]) => ({ ...headers, accept })),
      body: text ? mostly(text, broken(text), 15) : fc.constant(undefined),
    });
  }

  values(schema, name, known) {
    if (schema.$ref) return this.values(this.components.schemas[schema.$ref.split('/').at(-1)], name, known);
    const choices = schema.anyOf ?? schema.oneOf ?? schema.allOf;
    if (choices) return fc.oneof(...choices.map((choice) => this.values(choice, name, known)));
    const fitting = this.fitting(schema, name, known);
    return mostly(schema.nullable ? mostly(fitting, fc.constant(null)) : fitting, oddValue, 15);
  }

  fitting(schema, name, known) {
    if (schema.enum) return fc.constantFrom(...schema.enum);
    switch (schema.type) {
      case 'boolean':
        return fc.boolean();
      case 'integer':
        return mostly(
          fc.constantFrom(...(known[name] ?? [Math.max(schema.minimum, 0), 200, schema.maximum])).map(Number),
          oddNumber,
        );
      case 'array':
        return fc.array(this.values(schema.items, name, known), { maxLength: 3 });
      case 'object': {
        if (!schema.properties)
          return fc.dictionary(textLike(['a', 'b']), this.values(schema.additionalProperties, name, known), {
            maxKeys: 2,
          });
        const fields = Object.entries(schema.properties).map(([key, field]) => [
          key,
          this.values(field, key, known),
        ]);
        // A link needs one of two names for its URL, which the document can't say.
        return someOf(Object.fromEntries(fields), [...(schema.required ?? []), 'long_url']);
      }
      default:
        return textLike(FORMATS[schema.format] ?? known[name] ?? ['text', 'é'.repeat(schema.maxLength ?? 1)]);
    }
  }

  /** Throws unless the reply is one that the operation's entry describes. */
  check({ responses }, { status, headers, body, bytes }) {
    const reply = `${status} ${headers['content-type']} ${bytes.subarray(0, 400)}`;
    if (status >= 500) throw new Error(reply);
    const response =
      responses[status] ?? responses[status >= 400 ? 'default' : `${Math.floor(status / 100)}XX`];
    if (response && !response.content && bytes.length === 0) return;
    const type = headers['content-type']?.split(';')[0];
    const schema = response?.content?.[type]?.schema;
    if (!schema) throw new Error(`Not in the document: ${reply}`);
    if (!this.validators.has(schema))
      this.validators.set(schema, this.ajv.compile({ ...schema, components: this.components }));
    const validate = this.validators.get(schema);
    const isLines = type === 'application/x-ndjson' && schema.type !== 'string';
    const values = isLines
      ? body
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [body];
    if (!values.every((value) => validate(value)))
      throw new Error(`${this.ajv.errorsText(validate.errors)}: ${reply}`);
  }
}
