// Writes both clients' types from the server's schema, which comes on standard input:
//     askbase lsp --schema | node editors/vscode/scripts/types.mjs
// With --check it writes nothing, and fails if either file is out of date.
import { compile } from 'json-schema-to-typescript';
import { readFileSync, writeFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { format } from 'prettier';

const SOURCE = 'Generated from `askbase lsp --schema` by editors/vscode/scripts/types.mjs.';
const here = (path) => new URL(path, import.meta.url);

async function typescript(schema) {
  // A default beside a reference would make its type an intersection.
  const bare = (key, value) => (key === 'default' ? undefined : value);
  const text = await compile(JSON.parse(JSON.stringify(schema, bare)), 'Protocol', {
    bannerComment: `// ${SOURCE}`,
    additionalProperties: false,
    format: false,
  });
  const style = JSON.parse(readFileSync(here('../.prettierrc.json'), 'utf8'));
  const compact = text.replace(/\/\*\*\s*\* (.*)\s*\*\//g, '/** $1 */');
  return format(compact, { ...style, parser: 'typescript', objectWrap: 'collapse' });
}

function lua({ definitions }) {
  const variants = (schema) => schema.oneOf ?? schema.anyOf ?? [];
  const referred = ({ $ref }) => $ref.split('/').at(-1);
  // The plugin reads null as nil.
  const isNullable = (schema) =>
    [schema.type].flat().includes('null') || variants(schema).some(isNullable);

  const union = (names) => [...new Set(names.flatMap((name) => name.split('|')))].join('|');
  const typeOf = (schema) => {
    if (schema.$ref) return `askbase.${referred(schema)}`;
    if (schema.enum || schema.const)
      return union((schema.enum ?? [schema.const]).map((it) => `'${it}'`));
    const others = schema.allOf ?? variants(schema).filter((it) => it.type !== 'null');
    if (others.length > 0) return union(others.map(typeOf));
    const [type = 'any'] = [schema.type ?? []].flat();
    return { array: () => `${typeOf(schema.items)}[]`, object: () => 'table' }[type]?.() ?? type;
  };

  /** The objects that a value may be. Lua cannot narrow a union by its tag, so they are merged. */
  const objects = (schema) => {
    const parts = [...variants(schema), ...(schema.allOf ?? [])];
    const within = schema.$ref
      ? objects(definitions[referred(schema)])
      : parts.flatMap((it) => objects(it));
    if (!schema.properties) return within;
    return (within.length > 0 ? within : [{}]).map((it) => ({
      properties: { ...it.properties, ...schema.properties },
      required: [...(it.required ?? []), ...(schema.required ?? [])],
    }));
  };

  const declaration = ([name, schema]) => {
    const shapes = objects(schema);
    if (shapes.length === 0) return `---@alias askbase.${name} ${typeOf(schema)}`;
    const field = (key) => {
      const types = shapes.flatMap(({ properties }) => properties[key] ?? []);
      const isSure = shapes.every((it) => it.required.includes(key)) && !types.some(isNullable);
      return `---@field ${key}${isSure ? '' : '?'} ${union(types.map(typeOf))}`;
    };
    const keys = new Set(shapes.flatMap(({ properties }) => Object.keys(properties)));
    return [`---@class askbase.${name}`, ...[...keys].map(field)].join('\n');
  };
  return `---@meta\n-- ${SOURCE}\n\n${Object.entries(definitions).map(declaration).join('\n\n')}\n`;
}

const schema = await json(process.stdin);
for (const [file, text] of [
  [here('../src/shared/protocol.ts'), await typescript(schema)],
  [here('../../nvim/lua/askbase/types.lua'), lua(schema)],
]) {
  if (!process.argv.includes('--check')) {
    writeFileSync(file, text);
  } else if (readFileSync(file, 'utf8') !== text) {
    console.error(
      `${file.pathname} is out of date. The top of ${import.meta.filename} says how to write it.`,
    );
    process.exitCode = 1;
  }
}
