/** JSON-RPC leaves this code to servers, and the SDK uses it for its own refusals over HTTP. */
const SERVER_ERROR = -32000;

/** Refuses a request as a whole, in the form that MCP hosts read. */
export function refusal(status: number, message: string, headers: HeadersInit = {}, code = SERVER_ERROR): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status, headers });
}
