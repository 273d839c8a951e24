class Signer {
    fun verify(token: String): Boolean {
        return token.isNotEmpty() // why
    }
}
