class Signer
  def verify(token)
    !token.empty? # why
  end
end
