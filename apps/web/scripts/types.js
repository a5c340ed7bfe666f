// Writes the API's types from its OpenAPI file. Only the type check reads them.
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";
import { parse } from "yaml";

const api = readFileSync("../../docs/openapi.yaml", "utf8").replaceAll("#/components/schemas/", "#/definitions/");
const definitions = parse(api, { maxAliasCount: -1 }).components.schemas;
const options = { additionalProperties: false, unreachableDefinitions: true, format: false };
writeFileSync("src/api/types.d.ts", await compile({ type: "object", definitions }, "Api", options));
