// Reads [schema, value, where] or [null, GraphQL query, where] as JSON lines, and prints what does not conform.
import { readFileSync } from "node:fs";
import { validate } from "@octokit/graphql-schema";
import Ajv from "ajv";

const ajv = new Ajv({ strict: false, validateFormats: false });
for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const [schema, value, where] = JSON.parse(line);
  const problems = schema === null ? validate(value).join("; ") : ajv.validate(schema, value) ? "" : ajv.errorsText();
  if (problems) {
    console.log(`${where}: ${problems}`);
  }
}
