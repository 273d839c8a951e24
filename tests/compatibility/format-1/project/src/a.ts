export class Signer {
  verify(token: string): boolean {
    return token.length > 0; // why
  }
}
