impl Signer {
    pub fn verify(&self, token: &str) -> bool {
        !token.is_empty() // why
    }
}
