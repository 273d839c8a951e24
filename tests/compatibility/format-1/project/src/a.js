export function verify(token) {
  return keys.some((k) => k.accepts(token)); // why
}
