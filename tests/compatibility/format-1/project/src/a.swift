struct Signer {
  func verify(token: String) -> Bool {
    return !token.isEmpty // why
  }
}
