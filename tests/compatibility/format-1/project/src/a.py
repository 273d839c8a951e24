class Signer:
    def verify(self, token):
        return any(k.accepts(token) for k in self.keys) # why
