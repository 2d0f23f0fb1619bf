import type { PostgresAccess, SqlTeamStore } from "../postgres-access.ts";
import { parseAddress } from "../server/address.ts";
import { movedError } from "./moved-error.ts";
import type { TeamStoreOptions } from "./open-team-store.ts";
import { openProjectDatabase, projectOf } from "./project-database.ts";
import { createSqlTeamReader } from "./sql-team-reader.ts";
import { createSqlTeamWriter } from "./sql-team-writer.ts";

export async function openSqlTeamStore(options: TeamStoreOptions): Promise<SqlTeamStore> {
  const { read, write, close } = await openProjectDatabase(options);
  return {
    read: (look) => read((tables) => look(createSqlTeamReader(tables))),
    write: (change) =>
      write((tables) => {
        if (tables.moved) throw movedError(tables.moved);
        return change(createSqlTeamWriter(tables));
      }),
    close,
    postgres: postgresAccess(options),
  };
}

function postgresAccess(options: TeamStoreOptions): PostgresAccess | undefined {
  if (!("url" in options) || parseAddress(options.url).protocol !== "postgres") return undefined;
  return {
    project: projectOf(options),
    connect: async () => (await import("../server/open-server.ts")).connectToServer(options.url),
  };
}
