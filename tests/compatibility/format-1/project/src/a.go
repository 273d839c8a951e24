package a

func (s *Signer) Verify(token string) bool {
	return token != "" // why
}
