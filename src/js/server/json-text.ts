/** An output that is JSON text already. It is sent without being parsed, so its long integers stay exact. */
export class JsonText {
  constructor(readonly text: string) {}
}
