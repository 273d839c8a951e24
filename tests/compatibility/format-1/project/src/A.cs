class Signer {
  bool Verify(string token) {
    return token != ""; // why
  }
}
