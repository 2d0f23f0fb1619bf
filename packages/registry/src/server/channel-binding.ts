import type pg from "pg";
import { LoginFault } from "./protocol.ts";

/**
 * Logs in only by SCRAM with channel binding, which shows that nobody stands between Squad and the server. pg uses it
 * if it is offered, and otherwise sends the password in whatever way it is asked to.
 */
export async function connectBound(client: pg.Client): Promise<void> {
  const { connection } = client;
  let state = "unbound" as "unbound" | "refused" | "bound";
  const refuse = (): void => {
    state = "refused";
    connection.stream.destroy();
  };
  // These listeners come before pg's own, which it adds as it connects.
  connection.on("authenticationCleartextPassword", refuse).on("authenticationMD5Password", refuse);
  connection.on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
    if (!mechanisms.includes("SCRAM-SHA-256-PLUS")) refuse();
  });
  // pg checks the server's signature in this message, and fails the login if it is wrong.
  connection.on("authenticationSASLFinal", () => {
    if (state === "unbound") state = "bound";
  });
  await client.connect().catch((error: unknown) => {
    if (state !== "refused") throw error;
  });
  if (state === "bound") return;
  throw new LoginFault(
    "did not use channel binding, which channel_binding=require asks for",
    "It needs TLS and a SCRAM password. Turn those on at the server, or remove the option.",
  );
}
