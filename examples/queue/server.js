// Takes calls, and answers polls. It does none of the work, so it may be restarted at any time.
import express from "express";
import { toNodeHandler } from "skill-sharing/node";
import { provider } from "./jobs.js";

if (!process.env.API_KEY) throw new Error("Set API_KEY to the key that callers must send.");

const app = express();
app.use(toNodeHandler(provider));
app.get("/health", (_request, response) => response.send("ok"));

const server = app.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", (error) => {
  if (error) throw error;
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Serving at http://127.0.0.1:${port}`);
});
