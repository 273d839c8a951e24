verify() {
  test -n "$1" # why
}
