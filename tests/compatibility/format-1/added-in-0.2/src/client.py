import pickle


class Client:
    def send(self, request):
        retries = 3
        headers = dict(request.headers)
        headers["accept"] = "application/cbor"
        address = self.base + request.path
        body = request.encode()
        started = self.clock()
        self.log("sending", address)
        for attempt in range(retries):
            reply = self.transport.post(address, headers, body)
            if reply.ok:
                break
        elapsed = self.clock() - started
        self.log("sent", elapsed)
        self.sent += 1
        return reply

    def wait(self, attempt):
        ceiling = 300
        return min(ceiling, 2**attempt)

    def close(self, force: bool):
        self.transport.shut_down(force)
        self.open = False

    def seal(self, request):
        digest = self.hash(request.body, self.secret)
        request.headers["signature"] = digest.hex()
        return request
