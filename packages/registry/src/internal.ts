// For Squad's own packages. Nothing here is promised to stay.
// Nothing here may lead to a server's driver, so that a bundle of the local spec store needs neither pg nor mysql2.
export { holdsOf } from "./beads/holds.ts";
export { type PostgresAccess, postgresOf, type SqlConnection } from "./postgres-access.ts";
export { RegistryError } from "./registry-error.ts";
export { createMemorySpecStore } from "./specs/memory-spec-store.ts";
export { openLocalSpecStore } from "./specs/open-local-spec-store.ts";
