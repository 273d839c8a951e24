class Signer {
  boolean verify(String token) {
    return !token.isEmpty(); // why
  }
}
