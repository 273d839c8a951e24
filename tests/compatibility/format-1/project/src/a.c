int verify(const char *token) {
  return token[0] != 0; // why
}
