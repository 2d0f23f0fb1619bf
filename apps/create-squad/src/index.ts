#!/usr/bin/env node
import { runCreateSquad } from "@squad/cli/create";
import manifest from "../package.json" with { type: "json" };

void runCreateSquad(process.argv.slice(2), manifest.version);
