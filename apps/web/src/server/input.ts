import { SquadError } from "@squad/errors";
import type { Context } from "hono";
import * as v from "valibot";

export const Name = v.pipe(v.string(), v.nonEmpty(), v.maxLength(4096), v.excludes("\0"));

export function queryOf<Schema extends v.GenericSchema>(context: Context, schema: Schema): v.InferOutput<Schema> {
  return checked(schema, context.req.query());
}

export async function bodyOf<Schema extends v.GenericSchema>(
  context: Context,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  return checked(v.pipe(v.string(), v.parseJson(), schema), await context.req.text());
}

function checked<Schema extends v.GenericSchema>(schema: Schema, input: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input);
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new SquadError("bad-request", `${v.getDotPath(issue) ?? "The request"} is not valid. ${issue.message}`);
}
